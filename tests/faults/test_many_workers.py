"""Two beats and two workers do each thing once."""

import pytest
import redis

from tests.support.processes import wait_for


def test_each_deadline_gives_one_auto_pass_and_one_mail(full):
    games, movers, _ = zip(*(full.table() for _ in range(12)), strict=True)
    wait_for(lambda: full.settled(*movers), "the turn mail")
    full.stage.set_deadline(0, *games)
    for game in games:
        full.await_pass(game)
    wait_for(lambda: full.settled(*movers), "the mail about the miss")
    full.await_sweep()
    for game, mover in zip(games, movers, strict=True):
        assert [row["move"]["action"] for row in full.stage.log(game)] == ["timeout"]
        assert len(full.mailbox.to(mover.address, "Your turn")) == 1
        assert len(full.mailbox.to(mover.address, "You were passed")) == 1
        assert full.logs(*full.workers).count(f"game {game.split('/')[2]}: seat 1 missed its deadline") == 1
    full.assert_sound()


@pytest.mark.slow
def test_beats_do_not_fill_redis_while_no_worker_runs(full):
    for worker in full.workers:
        worker.kill()
    with redis.Redis.from_url(full.redis.url) as client:
        wait_for(lambda: client.llen("unosite") >= 20, "a queue")
        with client.monitor() as monitor:
            rings = (seen for seen in monitor.listen() if seen["command"].startswith(("LLEN", "LPUSH")))
            for _ in range(30):
                next(rings)
        assert client.llen("unosite") <= 20 + len(full.beats)
    full.mend()
    full.assert_sound()
