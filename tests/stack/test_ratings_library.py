"""What the ratings rely on OpenSkill for, and its older versions get wrong."""

import pytest
from openskill.models import PlackettLuce


def test_equals_who_share_the_last_place_both_lose_what_the_winner_gains():
    model = PlackettLuce()
    results = model.rate([[model.rating()] for _ in range(3)], ranks=[0.0, 1.0, 1.0])
    assert [result.mu - 25 for [result] in results] == pytest.approx([2.869, -1.435, -1.435], abs=0.001)
