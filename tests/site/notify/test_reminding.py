"""“Remind them”, which a player sends by their own chat app."""

from urllib.parse import unquote

import pytest

from tests.support.play import change, duel, january, look
from tests.support.scenes import dealt, guest
from tests.support.visits import waiting

pytestmark = pytest.mark.usefixtures("clock")


def reminder(user, game):
    link = look(user, game).select_one("#remind")
    return link and unquote(link["href"]).removeprefix("https://wa.me/?text=")


def test_it_has_a_sentence_and_the_tables_plain_link(ana):
    child = guest("Zé & <Cia>")
    game = duel(ana, child)
    assert reminder(ana, game) == f"Zé & <Cia>, it is your turn at UNO: http://uno.test/games/{game.pk}/"
    assert reminder(child, game) is None


def test_a_ready_table_reminds_those_who_are_not_here(ana, rui):
    game = waiting(ana, rui, size=2, turn_seconds=60)
    assert reminder(ana, game) == f"Rui, our UNO table is ready: http://uno.test/games/{game.pk}/"


def test_a_bot_a_stand_in_and_somebody_at_a_live_table_need_none(ana, rui, bia):
    change(rui, away_until=january(9, 0))
    for game in (dealt(ana, bots=["casual"]), duel(ana, rui), duel(ana, bia, turn_seconds=60)):
        assert reminder(ana, game) is None
