"""Wherever a finished game is told, a planned move is called planned and an order's automatic."""

import json
from io import BytesIO

import pytest

from games import engine
from games.bots.plans import casual_plan
from games.cli import replay as command
from games.models import By
from games.replay import lessons, playback, uploads
from games.services.play import plans, records
from games.services.play.lock import locked
from tests.support.play import browser
from tests.support.scenes import dealt, play_out
from tests.support.visits import texts

pytestmark = pytest.mark.usefixtures("clock")
MARKS = {By.PLAN: "(planned)", By.ORDER: "(automatic)"}


@pytest.fixture
def game(ana, rui):
    game = dealt(ana, rui)
    game.seats.update(orders=["draw", "play_drawn", "play_only"])
    with locked(game.pk) as table:
        for seat in table.seats:
            plans.replace(table, seat.user, casual_plan(engine.view(table.state, seat.number), 3))
    return play_out(game)


def marks(lines):
    return [mark for line in lines for mark in MARKS.values() if mark in line]


def test_every_telling_marks_the_same_moves(game, ana, tmp_path, capsys):
    expected = [MARKS[entry.by] for entry in game.log.all() if entry.by in MARKS]
    assert set(expected) == set(MARKS.values())
    client, text = browser(ana), records.dumps(records.export(game))
    assert {move["by"] for move in json.loads(text)["moves"]} == {"player", "order"}
    upload = uploads.keep_upload(ana, BytesIO(text.encode()))
    for path in (f"/games/{game.pk}/replay/", f"/records/{upload.pk}/"):
        assert marks(texts(client.get(path), "#moves li")) == expected
    assert marks(texts(client.get(f"/games/{game.pk}/log/"), "main li"))[::-1] == expected
    (tmp_path / "game.json").write_text(text)
    assert command.main([str(tmp_path / "game.json")]) == 0
    assert marks(capsys.readouterr().out.splitlines()) == expected
    assert records.fault(game) is None


def test_a_turning_point_is_marked_too(game):
    points = lessons.at(playback.of_game(game.pk), ["Ana", "Rui"], 0, None)["turning_points"]
    expected = [MARKS[by] for point in points if (by := game.log.get(number=point.step).by) in MARKS]
    assert marks(point.words for point in points) == expected != []


def test_a_try_out_keeps_the_marks(game, ana):
    step = game.version - 1
    browser(ana).post(f"/games/{game.pk}/replay/try/", {"step": step, "level": "casual"})
    tried = ana.hosted.get(tried_from=step)
    assert [entry.by for entry in tried.log.all()[:step]] == [entry.by for entry in game.log.all()[:step]]


@pytest.mark.parametrize(
    ("keys", "author"),
    [({"by": "order"}, "order"), ({"by": "order", "planned": "no"}, "order"), ({"by": "bot", "planned": True}, "bot")],
)
def test_only_an_order_that_says_so_is_read_as_planned(keys, author):
    record = {"format": 1, "players": ["Ana", "Rui"], "seed": "00", "moves": [{"seat": 1, "action": "draw", **keys}]}
    assert engine.read_record(json.dumps(record).encode()).authors == (author,)
