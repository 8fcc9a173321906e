"""The database answers, but a move cannot be saved, or has to wait."""

import sqlite3
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, contextmanager

import psycopg
import pytest

from tests.support.processes import wait_for
from tests.support.remote import Remote

# As on a full disk: the log cannot grow, while a pulse can still be written over the last one.
FULL_DISK = """
    CREATE FUNCTION no_room() RETURNS trigger LANGUAGE plpgsql
        AS $$ BEGIN RAISE 'could not extend file: No space left on device' USING ERRCODE = 'disk_full'; END $$;
    CREATE TRIGGER no_room BEFORE INSERT ON games_loggedmove FOR EACH ROW EXECUTE FUNCTION no_room();
"""


def database(full, **options):
    return psycopg.connect(full.site.env["DATABASE_URL"], **options)


@contextmanager
def full_disk(full):
    with database(full, autocommit=True) as connection:
        connection.execute(FULL_DISK)
        try:
            yield
        finally:
            connection.execute("DROP FUNCTION no_room CASCADE")


def test_while_the_disk_is_full_the_site_says_so_and_afterwards_the_time_is_credited(full):
    (game, mover, other), (untried, _, _) = full.table(), full.table()
    deadline = full.stage.set_deadline(3600, game, untried)
    with full_disk(full):
        refused, failed_by = mover.post(f"{game}move/", version=0, action="draw"), time.time()
        for answer in (refused, mover.tap(f"{game}move/", version=0, action="draw")):
            assert (answer.status_code, "Every clock will get this time back" in answer.text) == (503, True)
        for person in (mover, other):  # each is at a server of their own
            wait_for(lambda person=person: person.get("/healthz").json()["database"] == "down", "healthz to tell")
        time.sleep(2)  # the outage itself
        lasted = time.time() - failed_by
    full.await_sweep()
    assert min(full.stage.deadline(game), full.stage.deadline(untried)) > deadline + lasted
    assert mover.get("/healthz").status_code == 200
    assert mover.post(f"{game}move/", version=0, action="draw").status_code == 302
    assert "PostgreSQL cannot save" in full.logs()
    full.assert_sound()


@pytest.mark.parametrize(("send", "made"), [(Remote.post, 302), (Remote.tap, 204)])
def test_a_move_that_waits_for_a_thread_beats_the_workers_timeout(full, send, made):
    (game, mover, _), (stuck, _, _) = full.table(), full.table()
    with database(full) as holder, ThreadPoolExecutor(8) as pool:
        # Six requests wait for another game's lock, and so take up every thread of the mover's server.
        holder.execute("SELECT 1 FROM games_game WHERE id = %s FOR NO KEY UPDATE", [stuck.split("/")[2]])
        for _ in range(6):
            pool.submit(mover.post, f"{stuck}sit/")
        waiters = "SELECT count(*) FROM pg_locks WHERE NOT granted"
        wait_for(lambda: holder.execute(waiters).fetchone()[0] == 6, "every thread to be taken")
        move = pool.submit(send, mover, f"{game}move/", version=0, action="draw")
        let_the_deadline_pass(full, game)
        holder.rollback()
        assert move.result().status_code == made
    assert full.stage.log(game)[0]["by"] == "player"
    full.assert_sound()


def let_the_deadline_pass(full, game):
    def held_back():
        with database(full) as connection:
            behind = "answered_until < at - interval '0.2 s' AND at > now() - interval '2 s'"
            return connection.execute(f"SELECT 1 FROM games_pulse WHERE {behind}").fetchone()

    wait_for(held_back, "the move to arrive")
    full.stage.set_deadline(0, game)
    for _ in range(3):  # sweeps go by, and act on what fell due before the move arrived
        canary = full.stage.game(*full.stage.people("Canary", "Canary", mail_mode="none"))
        full.stage.set_deadline(-60, canary)
        full.await_pass(canary)


@pytest.mark.slow
@pytest.mark.parametrize("send", [Remote.post, Remote.tap])
def test_a_move_that_gives_up_on_sqlites_lock_costs_no_turn(single, send):
    game, mover, _ = single.table()
    single.stage.set_deadline(15, game)
    with closing(sqlite3.connect(single.site.folder / "data/unosite.sqlite3", timeout=30)) as holder:
        holder.execute("BEGIN IMMEDIATE")
        assert send(mover, f"{game}move/", version=0, action="draw").status_code == 503
    single.await_sweep()
    assert mover.post(f"{game}move/", version=0, action="draw").status_code == 302
    single.assert_sound()
