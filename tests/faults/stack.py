"""The sites that the fault tests break, and players who keep playing meanwhile."""

import asyncio
import signal
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from urllib.parse import parse_qsl

import httpx

from tests.support.backstage import Backstage
from tests.support.processes import free_port, wait_for
from tests.support.receivers import Receiver
from tests.support.remote import next_move, soup
from tests.support.services import Mailbox, Postgres, Redis
from tests.support.sites import Site


class MoodyMailbox(Mailbox):
    """Refuses the addresses in ``refused``, and takes mail for those in ``stalled`` but holds back its answer."""

    def __init__(self):
        self.refused, self.stalled = set(), set()
        super().__init__()

    async def handle_RCPT(self, server, session, envelope, address, options):
        if address in self.refused:
            return "450 4.2.1 Mailbox busy"
        envelope.rcpt_tos.append(address)
        return "250 OK"

    async def handle_DATA(self, server, session, envelope):
        answer = await super().handle_DATA(server, session, envelope)
        while envelope.rcpt_tos[0] in self.stalled:
            await asyncio.sleep(0.1)
        return answer


class Stack:
    """Shared by many tests: each first mends whatever the last one left stopped."""

    def __init__(self, folder, **env):
        self.mailbox, self.receiver = MoodyMailbox(), Receiver()
        self.site = Site(
            folder, EMAIL_URL=self.mailbox.url, UNO_NOTIFY_HOSTS=self.receiver.host, UNO_WATCH_ADDRESS="on", **env
        )
        self.stage = Backstage(self.site.migrated())
        self.servers, self.urls, self.log_starts = [self.site.serve()], [self.site.url] * 2, {}
        self.sweepers = self.servers

    def mend(self):
        self.mailbox.stalled.clear()
        self.receiver.stalled.clear()
        if not self.mailbox.controller:
            self.mailbox.start()
        revive(*self.site.processes)
        self.await_sweep()

    def begin(self):
        self.mend()
        self.log_starts = {process: len(process.output()) for process in self.site.processes}
        return self

    def logs(self, *processes):
        """What this test has made them write."""
        return "".join(one.output()[self.log_starts.get(one, 0) :] for one in processes or self.site.processes)

    def table(self, **table):
        """A game, the player on turn and the other, each on a server of their own if there are two."""
        other, mover = (self.stage.person(name, url) for name, url in zip(("Ana", "Rui"), self.urls, strict=True))
        return self.stage.game(other, mover, **table), mover, other

    def await_pass(self, game):
        return wait_for(lambda: self.stage.log(game), "the auto-pass", 90)

    def await_sweep(self):
        """Until a sweep has dealt with everything that was due before now."""
        game = self.stage.game(*self.stage.people("Canary", "Canary", mail_mode="none"))

        def passed():
            if self.stage.deadline(game) > time.time() and not self.stage.log(game):  # again, after each credit
                self.stage.set_deadline(0, game)
            return self.stage.log(game)

        wait_for(passed, "a sweep", 90)

    def settled(self, *people):
        """Whether all their mail has been sent or dropped."""
        return not any(row["pending"] for one in people for row in self.stage.notices(one.name))

    def assert_sound(self):
        assert "match their logs" in self.stage.verify_games()
        assert "Traceback" not in self.logs()

    def remove(self):
        self.stage.close()
        self.site.stop()
        self.mailbox.stop()
        self.receiver.close()


class FullStack(Stack):
    def __init__(self, folder):
        self.postgres, self.redis = Postgres(), Redis(folder)
        super().__init__(folder, DATABASE_URL=self.postgres.new_database(), REDIS_URL=self.redis.url)
        self.workers = [self.site.start("worker", f"--hostname=worker{number}") for number in range(2)]
        self.sweepers = self.workers
        self.beats = [self.site.start("beat") for _ in range(2)]
        port = free_port()
        self.servers.append(self.site.serve(port=port))
        self.urls[1] = f"http://127.0.0.1:{port}"

    def mend(self):
        revive(self.postgres.process, self.redis.process)
        wait_for(self.postgres.answers, "PostgreSQL")
        super().mend()

    def remove(self):
        super().remove()
        self.redis.process.kill()
        self.postgres.remove()


def revive(*processes):
    def one(process):
        process.send(signal.SIGCONT)
        if process.popen.poll() is not None:
            process.start()

    with ThreadPoolExecutor(len(processes)) as pool:
        list(pool.map(one, processes))


class Play:
    """Two people who move as fast as they can, try again after any failure, and note what was acknowledged.

    One moves as a page's script does, and the other as a plain form.
    """

    def __init__(self, stack):
        self.game, *self.people = stack.table(target=10_000)
        self.acknowledged, self.over = [], threading.Event()

    def run(self):
        while not self.over.is_set():
            for person in self.people:
                try:
                    self.try_to_move(person)
                except httpx.TransportError:
                    time.sleep(0.1)

    def try_to_move(self, person):
        page = person.get(self.game)
        assert page.status_code in (200, 503), "logged out"
        if page.status_code == 200 and (move := next_move(page.text)):
            send, made = (person.tap, (204, None)) if person is self.people[0] else (person.post, (302, self.game))
            answer = send(f"{self.game}move/", **move)
            if answer.status_code not in (409, 503):
                assert (answer.status_code, answer.headers.get("Location")) == made
                seat = int(soup(page.text).select_one("#table")["data-seat"])
                fields = dict(parse_qsl(move["move"]))
                self.acknowledged.append((int(move["version"]) + 1, seat, fields["action"], fields.get("card")))

    def assert_logged_once(self, stage):
        log = stage.log(self.game)
        logged = [(row["number"], row["move"]["seat"], row["move"]["action"], row["move"].get("card")) for row in log]
        # Also fails if one number was acknowledged twice, as it would be after a lost commit.
        assert [move for move in logged if move in self.acknowledged] == self.acknowledged


@contextmanager
def mid_play(stack, games=3):
    """Games are in full swing when the block begins, must go on after it, and then have their logs checked."""
    plays = [Play(stack) for _ in range(games)]

    def await_moves():
        goals = [len(play.acknowledged) + 3 for play in plays]
        wait_for(
            lambda: (
                any(run.done() for run in runs)
                or all(len(play.acknowledged) >= goal for play, goal in zip(plays, goals, strict=True))
            ),
            "more moves",
        )

    with ThreadPoolExecutor(games) as pool:
        runs = [pool.submit(play.run) for play in plays]
        try:
            await_moves()
            yield
            await_moves()
        finally:
            for play in plays:
                play.over.set()
    for play, run in zip(plays, runs, strict=True):
        run.result()
        play.assert_logged_once(stack.stage)
    stack.assert_sound()
