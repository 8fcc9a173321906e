"""Chances, turning points and the second opinion, on the replay and wherever the largest is named."""

import json
from io import BytesIO
from unittest import mock

import pytest
from django.test import Client

from games.analysis import kinds, rounds
from games.cli.replay import main
from games.engine import HOUSE
from games.replay import playback as replay, uploads
from games.services.play import records, turns
from games.services.play.lock import locked
from tests.engine.tables import random_game, record_of, short_record
from tests.support.play import browser, change, look, post, soup, words
from tests.support.scenes import dealt, person, play_out, rules
from tests.support.visits import won

pytestmark = pytest.mark.usefixtures("clock")


@pytest.fixture
def game(ana, rui):
    return play_out(dealt(ana, rui))


def at(user, game, step=0, **query):
    return soup(browser(user).get(f"/games/{game.pk}/replay/{step}/", query))


def shown(page):
    return [int(figure.text.removesuffix("%")) for figure in page.select("#chances-now b")]


def from_the_command(game, tmp_path, capsys):
    (tmp_path / "game.json").write_text(records.dumps(records.export(game)))
    assert main(["--json", "--chances", str(tmp_path / "game.json")]) == 0
    return json.loads(capsys.readouterr().out)["chances"]


def test_the_page_and_the_command_give_the_same_figures(ana, game, tmp_path, capsys):
    rows = from_the_command(game, tmp_path, capsys)
    assert (len(rows), rows[-1][game.state().winner]) == (game.version + 1, 1)
    for step in (0, 7, game.version):
        page = at(ana, game, step)
        assert shown(page) == [round(100 * chance) for chance in rows[step]]
        assert page.select_one("#chance-cursor")["d"].startswith(f"M{600 * step / game.version:.1f}")
    assert "The figures come from bots' games" in words(page, "#chances")
    winner = game.state().winner
    swings = sorted(range(1, len(rows)), key=lambda step: rows[step - 1][winner] - rows[step][winner])
    assert [int(link["data-go"]) for link in page.select("#turning-points a")] == swings[:3]


def test_the_ending_and_the_preview_name_the_largest(ana, rui, game):
    first = at(ana, game).select_one("#turning-points a")
    label, sentence = first.b.text.split(" · ")[0], first.span.text
    ending = look(rui, game).select_one("#turning-point a")
    assert (ending["href"], ending.b.text) == (first["href"], first.b.text)
    assert sentence.endswith(ending.span.text)
    assert ending.span.text.startswith(f"{game.seats.get(won=True)}'s chance went from")
    post(ana, game, "share")
    previews = [soup(Client().get(f"/games/{game.pk}/replay/", {"lang": lang})) for lang in ("en", "pt-br")]
    english, portuguese = (page.select_one("[property='og:description']")["content"] for page in previews)
    assert (english, "A chance de" in portuguese) == (f"{label}: {sentence}", True)


def test_a_game_with_nothing_to_tell_tells_nothing(ana, rui):
    game = won(ana, rui, public=True)
    assert not look(ana, game).select("#turning-point")
    page = at(ana, game)
    assert (shown(at(ana, game, 1)), page.select("#turning-points")) == ([100, 0], [])
    assert page.select_one("[property='og:description']")["content"] == "Watch the replay, move by move."


def test_an_abandoned_game_opens_at_its_last_step_wherever_its_list_begins(ana, rui, monkeypatch):
    game = dealt(ana, rui)
    with locked(game.pk) as table:
        while table.on_turn:
            turns.time_out(table)
    monkeypatch.setattr(replay, "LISTED_MOVES", 5)
    assert shown(at(ana, game, 5)) == shown(at(ana, game, 4))


def test_names_stay_text(ana, rui):
    change(ana, shown_name="<i>%(name)s"), change(rui, shown_name="<i>100%")
    game = play_out(dealt(ana, rui))
    for page in (at(ana, game), look(ana, game)):
        assert (page.select("i"), "<i>" in words(page, ".turning a")) == ([], True)


def test_one_seats_view_names_no_card_that_another_drew(ana):
    start = {"hands": [["blue-9"], ["red-8"]], "draw": ["wild4", "blue-1"], "discard": ["red-5"]}
    record = short_record(start=start, moves=[{"seat": 0, "action": "draw"}])
    path = f"/records/{uploads.keep_upload(ana, BytesIO(json.dumps(record).encode())).pk}/"
    told = [words(soup(browser(ana).get(path, {"seat": seat})), "#turning-points a") for seat in ("", 0, 1)]
    assert [line.partition(" Zoë's chance went from ")[0] for line in told] == [
        "A lucky draw · move 1 Zoë drew Wild +4.",
        "A lucky draw · move 1 Zoë drew Wild +4.",
        "A lucky draw · move 1 Zoë drew 1 card.",
    ]


def test_the_list_marks_another_move_and_its_step_says_which_and_why(ana, game):
    marked = [int(tag.find_parent("a")["data-go"]) for tag in at(ana, game).select("#moves .tag")]
    said = {step: words(at(ana, game, step), "#opinion") for step in range(marked[1] + 1)}
    assert [step for step, line in said.items() if line.startswith("Another move:") and "habit" not in line] == marked[
        :2
    ]
    assert said[marked[0]].count(".") == 2
    mover = game.log.get(number=marked[0]).move["seat"]
    as_seen = [words(at(ana, game, marked[0], seat=seat), "#opinion") == said[marked[0]] for seat in (mover, 1 - mover)]
    assert as_seen == [True, False]


def test_each_is_left_out_where_it_was_not_measured_to_be_any_good(ana, rui, monkeypatch):
    game = play_out(dealt(ana, rui, *(person(f"P{number}") for number in range(8))))
    page = at(ana, game, 3)
    assert (len(shown(page)), page.select("#second-opinion, #moves .tag")) == (10, [])
    assert words(page, "#no-opinion").startswith("There is no second opinion")
    monkeypatch.setattr(kinds, "has_chances", lambda *_: False)
    assert not at(ana, game, 3).select("#chances, #turning-points") + look(ana, game).select("#turning-point")


def test_a_match_is_worked_out_a_round_at_a_time_and_never_by_a_move(ana, rui):
    with mock.patch.object(rounds, "course", wraps=rounds.course) as worked_out:
        game = play_out(dealt(ana, rui, rules=rules(target=150)))
        assert (len(game.state().rounds) > 2, worked_out.call_count) == (True, 0)
        starts = [int(link["data-go"]) for link in at(ana, game).select("#move-list nav a")]
        chart = [at(ana, game, step).select_one("#chance-chart") for step in (starts[1], starts[1] + 1)][-1]
    assert (int(chart["data-first"]), int(chart["data-last"])) == (starts[1], starts[2])
    assert [(call.args[1], len(call.args[0])) for call in worked_out.call_args_list] == [
        (0, starts[1] + 1),
        (starts[1], starts[2] - starts[1] + 1),
    ]
    assert int(look(ana, game).select_one("#turning-point a")["href"].split("/")[-2]) > starts[-1]


def test_a_matchs_ending_and_preview_say_which_round_the_chance_is_of(ana, rui):
    game = play_out(dealt(ana, rui, rules=rules(target=150), public=True))
    told = f"{game.seats.get(won=True)}'s chance in round {len(game.state().rounds)}: "
    assert words(look(ana, game), "#turning-point span").startswith(told)
    assert told in at(ana, game).select_one("[property='og:description']")["content"]


def test_the_felt_counts_a_long_draw_and_the_list_names_it(ana):
    start = {"hands": [["blue-9"], ["red-8"]], "draw": ["blue-1", "blue-2", "red-3"], "discard": ["red-5"]}
    record = short_record(start=start, rules={"draw": "until_playable"}, moves=[{"seat": 0, "action": "draw"}])
    page = soup(browser(ana).get(f"/records/{uploads.keep_upload(ana, BytesIO(json.dumps(record).encode())).pk}/1/"))
    assert words(page, "#latest") == "Zoë drew 3 cards."
    assert words(page, "#moves [aria-current] span") == "Zoë drew blue 1, blue 2 and red 3."


def test_an_upload_is_explained_too(ana):
    record = record_of(list(random_game(2, "00", HOUSE, most=40)))
    upload = uploads.keep_upload(ana, BytesIO(json.dumps(record).encode()))
    assert len(soup(browser(ana).get(f"/records/{upload.pk}/")).select("#chances, #opinion, #turning-points")) == 3


def test_none_of_it_opens_while_a_game_runs(ana, rui):
    game = play_out(dealt(ana, rui, public=True), 9)
    assert browser(ana).get(f"/games/{game.pk}/replay/3/").url == game.get_absolute_url()
    assert post(ana, game, "replay/try", step=3, seat=1).status_code == 404
    assert not look(ana, game).select("#turning-point, #ask-hint")
