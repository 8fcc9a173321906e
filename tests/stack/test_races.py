"""People act at the same moment, at a real server. SQLite ignores row locks, so each race runs on PostgreSQL too."""

import signal
from concurrent.futures import ThreadPoolExecutor
from functools import partial

import psycopg
import pytest

from tests.support.backstage import at_once, served
from tests.support.processes import wait_for
from tests.support.remote import PASSWORD, Remote, heartbeat, soup, update_on
from tests.support.sites import Site


@pytest.fixture(scope="module", params=["sqlite", "postgresql"])
def _stage(request, tmp_path_factory):
    env = {"DATABASE_URL": request.getfixturevalue("postgres").new_database()} if request.param != "sqlite" else {}
    site = Site(tmp_path_factory.mktemp("races"), UNO_THREADS="12", **env)
    with served(site) as stage:
        yield stage


@pytest.fixture
def stage(_stage):
    start = len(_stage.site.logs())
    yield _stage
    assert "match their logs" in _stage.verify_games()
    assert " ERROR " not in _stage.site.logs()[start:]


def posting(person, path, **fields):
    return partial(person.post, path, **fields)


def statuses(answers):
    return sorted(answer.status_code for answer in answers)


def resigning(person, game):
    return posting(person, f"{game}move/", version=0, action="resign")


def test_of_twenty_submissions_of_one_turn_one_applies(stage):
    ana, rui = stage.people("Ana", "Rui")
    game = stage.game(ana, rui)
    answers = at_once(*[posting(rui, f"{game}move/", version=0, action="draw")] * 20)
    assert statuses(answers) == [302] + [409] * 19
    assert [row["move"] for row in stage.log(game)] == [{"seat": 1, "action": "draw"}]


def test_of_taps_at_many_tables_and_many_at_each_one_a_table_applies(stage):
    ana, rui = stage.people("Ana", "Rui")
    games = [stage.game(ana, rui) for _ in range(8)]
    rui.get("/games/")  # and so is online
    answers = at_once(*(partial(rui.tap, f"{game}move/", version=0, action="draw") for game in games * 3))
    assert [statuses(answers[place::8]) for place in range(8)] == [[204, 409, 409]] * 8
    assert [[row["move"] for row in stage.log(game)] for game in games] == [[{"seat": 1, "action": "draw"}]] * 8
    # Only the middleware names a language.
    assert any("Content-Language" not in answer.headers for answer in answers if answer.status_code == 204)


@pytest.mark.parametrize("_stage", ["postgresql"], indirect=True)  # SQLite locks no rows
@pytest.mark.parametrize("row", ["games_game WHERE id", "games_seat WHERE game_id"])
def test_a_tap_that_waits_for_a_lock_holds_up_no_later_one(stage, row):
    ana, rui = stage.people("Ana", "Rui")
    stuck, free = stage.game(ana, rui), stage.game(ana, rui)
    rui.get("/games/")
    with ThreadPoolExecutor() as pool, psycopg.connect(stage.site.env["DATABASE_URL"]) as holder:
        holder.execute(f"SELECT FROM {row} = %s FOR UPDATE", [stuck.split("/")[2]])
        waiting = pool.submit(rui.tap, f"{stuck}move/", version=0, action="draw")
        wait_for(lambda: holder.execute("SELECT FROM pg_locks WHERE NOT granted").rowcount, "the tap to wait")
        assert (rui.tap(f"{free}move/", version=0, action="draw").status_code, waiting.done()) == (204, False)
    assert waiting.result().status_code == 204


def test_of_a_move_and_its_timeout_one_applies(stage):
    ana, rui = stage.people("Ana", "Rui")
    games = [stage.game(ana, rui) for _ in range(12)]
    for game in games:
        stage.drawn(game)
    # The sweep takes them first to last, and the moves set out last to first as soon as it has begun.
    stage.set_deadline(0, *games)
    first = stage.await_any_timeout(*games)
    answers = at_once(*(posting(rui, f"{game}move/", version=1, action="pass") for game in reversed(games)))[::-1]
    assert answers[games.index(first)].status_code == 409
    for game, answer in zip(games, answers, strict=True):
        applied = {302: ("pass", "player"), 409: ("timeout", "site")}[answer.status_code]
        assert [(row["move"]["action"], row["by"]) for row in stage.log(game)[1:]] == [applied]


def test_a_sweep_that_has_picked_a_game_finds_that_the_move_got_there_first(stage):
    ana, rui = stage.people("Ana", "Rui")
    game = stage.game(ana, rui)
    stage.drawn(game)
    stage.pass_while_the_sweep_waits(game)
    other = stage.game(ana, rui)
    stage.set_deadline(0, other)
    wait_for(lambda: stage.log(other), "a later sweep")
    assert [row["move"]["action"] for row in stage.log(game)] == ["draw", "pass"]


def test_one_of_those_who_reach_for_the_last_seat_gets_it_and_the_others_are_told(stage):
    host, *rivals = stage.people("Host", "Ana", "Rui", "Eva")
    for _ in range(3):
        game = host.start_game(seats=2)
        link = soup(host.get(game).text).select_one("#link")["value"]
        answers = at_once(*(posting(rival, link) for rival in rivals))
        assert statuses(answers) == [302, 409, 409]
        [winner] = [rival for rival, answer in zip(rivals, answers, strict=True) if answer.status_code == 302]
        assert sorted(stage.seated(game)) == sorted([host.name, winner.name])
        assert all("Too late" in answer.text for answer in answers if answer.status_code == 409)


def test_two_who_ask_for_a_rematch_at_once_meet_at_one_table(stage):
    people = stage.people("Ana", "Rui")
    games = [stage.game(*people) for _ in range(3)]
    at_once(*(resigning(people[0], game) for game in games))
    answers = at_once(*(posting(one, f"{game}rematch/") for game in games for one in people))
    assert statuses(answers) == [302] * 6
    tables = [answer.headers["Location"] for answer in answers]
    assert tables[::2] == tables[1::2]
    assert len({*tables, *games}) == 6
    for table in tables[::2]:
        assert soup(people[0].get(table).text).select_one("#table")["data-status"] == "playing"


def test_rated_games_with_shared_players_end_at_once_and_each_counts_once(stage):
    people = stage.people("Ana", "Rui", "Eva")
    pairs = [(one, other) for one in people for other in people if one is not other]
    for rounds in (1, 2):  # first with no rating rows, then with them
        games = [(one, stage.game(one, other, rated=True)) for one, other in pairs * 2]
        assert statuses(at_once(*(resigning(one, game) for one, game in games))) == [302] * 12
        ratings = stage.rated(*(one.name for one in people))
        assert [played for played, _, _ in ratings] == [8 * rounds] * 3
    stage.rebuild_ratings()
    assert stage.rated(*(one.name for one in people)) == ratings


def test_leaving_the_site_while_ones_mail_is_being_sorted_is_no_deadlock(stage):
    ana, rui = stage.people("Ana", "Rui")
    game = stage.game(ana, rui)
    assert resigning(ana, game)().status_code == 302
    stage.delete_while_mail_is_sorted(rui.name)
    assert rui.name not in stage.seated(game)


def test_of_those_who_confirm_one_address_at_once_one_gets_it(stage):
    people = [Remote(stage.site.url, f"Twin{number}") for number in range(4)]
    for person in people:
        person.get("/accounts/login/")
    fields = {"email": "twin@example.org", "password1": PASSWORD, "password2": PASSWORD}
    answers = at_once(*(posting(person, "/accounts/signup/", username=person.name, **fields) for person in people))
    assert statuses(answers) == [302] * 4

    def links():
        mails = [
            mail.get_body("plain").get_content() for mail in stage.site.saved_mail() if mail["To"] == fields["email"]
        ]
        return len(mails) == 4 and {text.split()[1].rstrip(","): text.split()[-1] for text in mails}

    mailed = wait_for(links)
    answers = at_once(*(posting(person, mailed[person.name]) for person in people))
    assert statuses(answers) == [200, 200, 200, 302]
    assert sum("<b>twin@example.org</b>" in person.get("/accounts/email/").text for person in people) == 1


def test_taps_that_overlap_open_one_table(stage):
    ana = stage.person("Ana")
    answers = at_once(*[posting(ana, "/games/new/", seats=2, turn_seconds=3600, once="a1")] * 5)
    assert (statuses(answers), len({answer.headers["Location"] for answer in answers})) == ([302] * 5, 1)


def test_a_join_that_meets_the_deletion_of_its_account_is_refused(stage):
    host, leaver = stage.people("Host", "Rui")
    game = host.start_game(seats=3)
    assert "deleted" in stage.join_while_being_deleted(game, leaver.name)
    assert stage.seated(game) == [host.name]


def new_club(stage, size, **settings):
    owner, *others = everybody = stage.people(*["Member"] * size)
    club = owner.post("/clubs/new/", name="Cup", **settings).headers["Location"]
    link = soup(owner.get(club).text).select_one("#link")["value"]
    assert statuses(at_once(*(posting(one, link) for one in others * 2))) == [302] * len(others) * 2
    return club, everybody


def test_however_many_press_deal_there_is_one_deal(stage):
    club, everybody = new_club(stage, 7, table_size=3)
    answers = at_once(*(posting(one, f"{club}deal/") for one in everybody * 3))
    tables = stage.club_tables(club)
    assert sorted(map(len, tables.values())) == [2, 2, 3]
    assert all(
        one.name in tables[answer.headers["Location"]] for one, answer in zip(everybody * 3, answers, strict=True)
    )


def test_sweeps_and_presses_together_make_one_deal(stage):
    club, everybody = new_club(stage, 4, table_size=2, dealing="always")
    for deals in range(1, 4):
        at_once(partial(stage.sweep_club_at_once, club), *(posting(one, f"{club}deal/") for one in everybody))
        tables = stage.club_tables(club)
        assert (len(tables), stage.club_games(club)) == (2, 2 * deals)
        if deals < 3:
            losers = {game: next(one for one in everybody if one.name in names) for game, names in tables.items()}
            assert statuses(at_once(*(resigning(one, game) for game, one in losers.items()))) == [302, 302]


def test_two_tables_that_end_together_are_both_dealt_again(stage):
    club, everybody = new_club(stage, 4, table_size=2, dealing="always")
    everybody[0].post(f"{club}deal/")
    tables = stage.club_tables(club)
    at_once(*(resigning(next(one for one in everybody if one.name in names), game) for game, names in tables.items()))
    wait_for(lambda: stage.club_games(club) == 4, "the next deal")
    assert not [names for names in stage.club_tables(club).values() if names in tables.values()]


def test_a_cups_rounds_are_dealt_once_after_a_double_tap_tables_that_end_together_and_a_kill(stage):
    club, everybody = new_club(stage, 4)
    cup = everybody[0].post(f"{club}cups/", name="Cup", rounds=3, table_size=2).headers["Location"]
    assert statuses(at_once(*[posting(everybody[0], f"{cup}start/")] * 4)) == [302] * 4
    assert stage.cup_so_far(cup) == [2, 4, [1], False]

    tables = stage.cup_tables(cup)
    at_once(*(resigning(next(one for one in everybody if one.name in names), game) for game, names in tables.items()))
    wait_for(lambda: stage.cup_so_far(cup)[0] > 2, "the second round")
    assert stage.cup_so_far(cup) == [4, 8, [1, 2], False]

    code = f"from tests.support.stage import die_in_a_draw; die_in_a_draw({cup!r})"
    assert stage.site.command("shell", "-c", code, check=False).returncode == -signal.SIGKILL
    wait_for(lambda: stage.cup_so_far(cup)[0] > 4, "the third round")
    assert stage.cup_so_far(cup) == [6, 12, [1, 2, 3], False]


def test_those_who_press_play_now_at_once_meet(stage):
    for pace in ("live", "slow") * 2:
        people = stage.people("Ana", "Rui", "Eva", "Bia")
        answers = at_once(*(posting(one, "/lobby/play/", pace=pace) for one in people))
        tables = {answer.headers["Location"] for answer in answers}
        assert [len(stage.seated(table)) for table in tables] == [2, 2]


@pytest.mark.parametrize("_stage", ["postgresql"], indirect=True)  # SQLite locks no rows
def test_a_heartbeat_waits_for_no_row_that_is_locked_and_the_next_one_writes_it(stage):
    ana, rui = stage.people("Ana", "Rui")
    game = stage.game(ana, rui)
    with psycopg.connect(stage.site.env["DATABASE_URL"]) as database, ana.socket(game) as socket:
        update_on(socket)
        for table in ("accounts_user", "games_seat"):
            database.execute(f"SELECT FROM {table} FOR UPDATE")
        heartbeat(socket)
        assert update_on(socket)["version"] == 0
        database.rollback()
        heartbeat(socket)
        assert soup(update_on(socket)["html"]).select_one("#table")["data-stamp"].endswith("-10")
