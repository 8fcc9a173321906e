"""The lobby, “play now”, watching and rematches."""

import pytest

from games import engine
from games.models import Game, Status
from tests.support.forms import submit
from tests.support.scenes import dealt, make, rules
from tests.support.visits import game_id, listed, page, texts, waiting, won


def test_the_lobby_lists_open_tables_and_games_to_watch_but_nothing_private(client, ana, rui):
    table, running = waiting(ana, public=True), dealt(ana, rui, public=True)
    waiting(ana), dealt(ana, rui), won(ana, rui, public=True)
    response = client.get("/lobby/")
    assert (listed(response, "#open-tables"), listed(response, "#running")) == ([table.pk], [running.pk])


def test_the_lobby_filters_by_pace_rules_and_rating(client, ana):
    live = waiting(ana, turn_seconds=3599, public=True)
    official = waiting(ana, turn_seconds=3600, rules=engine.PRESETS["official"], public=True)
    custom = waiting(ana, rules=rules(seven_zero=True), public=True, rated=True)
    for query, expected in {
        "pace=live": {live},
        "pace=slow": {official, custom},
        "preset=house": {live},
        "preset=official": {official},
        "preset=custom": {custom},
        "rated=yes": {custom},
        "pace=slow&rated=no": {official},
        "pace=warp": {live, official, custom},
    }.items():
        assert set(listed(client.get(f"/lobby/?{query}"), "#open-tables")) == {game.pk for game in expected}, query


def test_play_now_joins_the_longest_waiting_table_that_fits(clock, as_user, ana, rui):
    waiting(rui, size=2), waiting(rui, size=2, turn_seconds=60, public=True)
    oldest = waiting(rui, size=2, public=True)
    clock.jump(minutes=1)
    waiting(rui, size=2, public=True)
    assert game_id(as_user(ana).post("/lobby/play/", {"pace": "slow"})) == oldest.pk
    assert Game.objects.get(status=Status.PLAYING) == oldest


def test_two_people_who_play_now_meet(as_user, ana, rui):
    wish = {"pace": "live", "preset": "official", "rated": "yes"}
    assert as_user(ana).post("/lobby/play/", wish).url == as_user(rui).post("/lobby/play/", wish).url
    game = Game.objects.get()
    assert (game.status, game.turn_seconds, game.preset, game.rated) == (Status.PLAYING, 60, "official", True)


@pytest.mark.parametrize("preset", ["", "house", "official", "custom"])
def test_playing_now_twice_opens_one_table(as_user, ana, preset):
    client = as_user(ana)
    assert client.post("/lobby/play/", {"preset": preset}).url == client.post("/lobby/play/", {"preset": preset}).url


def test_the_second_to_ask_for_the_last_seat_is_told(as_user, ana, rui, bia):
    game = waiting(ana, size=2, public=True)
    first, second = (as_user(user).post(f"/games/{game.pk}/sit/") for user in (rui, bia))
    assert (first.status_code, second.status_code) == (302, 409)
    assert "Too late" in texts(second, "#alerts")[0]
    assert {seat.user for seat in game.seats.all()} == {ana, rui}


def test_a_table_that_never_fills_expires_with_a_notice(clock, client, mailoutbox, ana):
    waiting(ana, public=True)
    clock.run(days=30)
    assert listed(client.get("/lobby/"), "#open-tables") == []
    assert [sent.subject for sent in mailoutbox] == ["UNO: Your table expired before the deal"]


def test_a_public_game_is_watched_with_no_hand_and_no_chat(client, as_user, ana, rui, bia):
    game = dealt(ana, rui, public=True)
    as_user(ana).post(f"/games/{game.pk}/chat/", {"text": "between us"})
    for watcher in (client, as_user(bia)):
        response = watcher.get(game.get_absolute_url())
        assert page(response).select("#table")
        assert not page(response).select("#hand, #move, #chat")
        assert "between us" not in response.text


def test_a_rematch_has_the_same_people_and_rules_and_needs_nobody_online(clock, as_user, ana, rui):
    old = won(ana, rui, rules=rules(seven_zero=True), turn_seconds=7200, rated=True)
    new = Game.objects.get(pk=game_id(as_user(rui).post(f"/games/{old.pk}/rematch/")))
    assert (new.options, new.turn_seconds, new.rated) == (old.options, 7200, True)
    clock.run(hours=5)
    assert listed(as_user(ana).get("/games/"), "#invitations") == [new.pk]
    assert game_id(as_user(ana).post(f"/games/{old.pk}/rematch/")) == new.pk
    new.refresh_from_db()
    assert (new.status, {seat.user for seat in new.seats.all()}) == (Status.PLAYING, {ana, rui})


def test_a_rematch_against_a_bot_starts_at_once_and_a_second_tap_opens_no_other(as_user, ana):
    old = make(dealt(ana, bots=["strong"]), ana, "resign")
    first, second = (game_id(as_user(ana).post(f"/games/{old.pk}/rematch/")) for _ in range(2))
    assert first == second
    assert {seat.bot for seat in Game.objects.get(pk=first, status=Status.PLAYING).seats.all()} == {"", "strong"}


def test_there_is_no_rematch_of_a_running_game(as_user, ana, rui):
    assert as_user(ana).post(f"/games/{dealt(ana, rui).pk}/rematch/").status_code == 422


def test_recent_opponents_are_offered_when_inviting(as_user, ana, rui, bia):
    won(ana, rui), won(ana, bia), won(ana, bia)
    client = as_user(ana)
    assert [box["value"] for box in page(client.get("/games/new/")).select("[name=recent]")] == ["Bia", "Rui"]
    new = game_id(client.post("/games/new/", {"seats": 2, "turn_seconds": 3600, "recent": "Rui"}))
    assert rui.invitations.get().game_id == new


def test_play_now_passes_over_a_live_table_whose_host_has_gone(ana, rui, bia, as_user, clock):
    waiting(ana, size=2, turn_seconds=60, public=True)
    clock.run(minutes=10)
    attended = waiting(bia, size=2, turn_seconds=60, public=True)
    as_user(bia).get("/games/")
    assert game_id(as_user(rui).post("/lobby/play/")) == attended.pk


def three_have_played(ana, rui, bia):
    return make(make(dealt(ana, rui, bia), rui, "resign"), bia, "resign")


def test_a_rematch_that_started_without_me_is_not_replaced(ana, rui, bia, as_user):
    again = f"/games/{three_have_played(ana, rui, bia).pk}/rematch/"
    rematch = as_user(ana).post(again).url
    as_user(bia).post(again)
    as_user(ana).post(f"{rematch}start/")
    assert as_user(rui).post(again).status_code == 409
    assert as_user(ana).post(again).url == rematch
    assert Game.objects.count() == 2


def test_a_rematch_leaves_out_one_of_two_who_have_blocked_each_other(ana, rui, bia, as_user):
    again = f"/games/{three_have_played(ana, rui, bia).pk}/rematch/"
    as_user(bia).post("/players/Rui/block/")
    rematch = Game.objects.get(pk=game_id(as_user(ana).post(again)))
    assert (rematch.size, [invitation.user for invitation in rematch.invitations.all()]) == (2, [rui])


def test_go_to_the_rematch_leads_there_when_it_is_over_too(as_user, ana, rui):
    old, client = won(ana, rui), as_user(ana)
    rematch = Game.objects.get(pk=game_id(client.post(f"/games/{old.pk}/rematch/")))
    as_user(rui).post(f"/games/{old.pk}/rematch/")
    make(rematch, rui, "resign")
    assert game_id(submit(client, client.get(old.get_absolute_url()), "#rematch")) == rematch.pk
    assert game_id(client.post(f"/games/{old.pk}/rematch/")) == rematch.pk
    assert Game.objects.count() == 2


def test_go_to_the_rematch_opens_no_table_when_it_was_cancelled(as_user, ana, rui):
    old, client = won(ana, rui), as_user(rui)
    rematch = as_user(ana).post(f"/games/{old.pk}/rematch/").url
    shown = client.get(old.get_absolute_url())
    as_user(ana).post(f"{rematch}cancel/")
    refused = submit(client, shown, "#rematch")
    assert (refused.status_code, texts(refused, "#rematch"), Game.objects.count()) == (409, ["Rematch"], 2)
    assert submit(client, refused, "#rematch").url not in (rematch, old.get_absolute_url())
