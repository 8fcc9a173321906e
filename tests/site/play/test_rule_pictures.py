"""The rules in pictures say what the engine does."""

from dataclasses import replace
from itertools import product

import pytest
from bs4 import BeautifulSoup
from django.test import Client

from games import engine
from games.display import rule_pictures
from games.templatetags.uno import part
from tests.support.play import soup
from tests.support.scenes import rules

VALUES = engine.CHOICES | {"target": (0, 200)}
EVERY_TABLE = [engine.Rules(**dict(zip(VALUES, values, strict=True))) for values in product(*VALUES.values())]


def drawn(table):
    return BeautifulSoup(part(table, "rules"), "html.parser")


def can_play(table, top, cards):
    state = engine.deal(3, "5eed", table)[0]._replace(
        hands=((*cards, "yellow-1"), ("yellow-2",), ("yellow-3",)),
        turn=0,
        discard=(top,),
        color=engine.COLOR[top] or "red",
        pending={"draw2": 2, "wild4": 4}.get(engine.FACE[top], 0),
    )
    return any([move.card] * move.count == cards for move in engine.legal_moves(state))


def test_every_tick_and_cross_is_the_engines():
    marks = set()
    for table in EVERY_TABLE:
        for picture in (picture for shown in rule_pictures.of(table) for picture in shown.rule.pictures):
            for heap in (heap for heap in picture.heaps if heap.mark):
                assert can_play(table, picture.first, heap.things.split()) is (heap.mark == "yes"), (table, picture)
                marks.add(heap.mark)
    assert marks == {"yes", "no"}


def test_each_difference_from_the_preset_is_marked_once():
    for table in EVERY_TABLE:
        marked = [shown.rule.option for shown in rule_pictures.of(table) if shown.changed]
        assert sorted(marked) == sorted(engine.rules.nearest_preset(table)[1])


def test_a_table_shows_its_own_rules_and_names_its_pictures():
    page = drawn(rules("official", target=200, seven_zero=True))
    assert [title.text for title in page.select(".changed b")] == ["Seven-zero", "Winning"]
    assert "The first to reach 200 wins." in page.text
    assert "adds up" not in page.text
    assert page.select_one("[role=img]")["aria-label"] == (
        "Allowed on red 5: red 8, blue 5. Not allowed on red 5: green 2."
    )


def test_they_add_little_to_each_update():
    assert len(part(rules(stacking="mixed", challenge=True, seven_zero=True, target=500), "rules")) < 10_000


@pytest.mark.django_db
def test_how_to_play_has_every_value_of_every_option():
    page = soup(Client().get("/rules/")).text
    for option, values in engine.CHOICES.items():
        for value in values:
            for shown in rule_pictures.of(replace(engine.HOUSE, **{option: value})):
                assert shown.words in page
