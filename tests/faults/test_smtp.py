"""The mail server is down, slow, or refuses one address."""

import pytest

from tests.support.processes import wait_for

from .stack import revive


def turn_mail(stack, person):
    return stack.mailbox.to(person.address, "Your turn")


def await_failure(stack, person):
    return wait_for(lambda: [row["error"] for row in stack.stage.notices(person.name) if row["error"]], "a failure")[0]


def await_sent(stack, person):
    wait_for(lambda: any(row["sent"] for row in stack.stage.notices(person.name)), "the mail to be marked")


def test_while_smtp_is_down_auto_passes_go_on_and_mail_is_retried_or_dropped_once_stale(either):
    either.mailbox.stop()
    _, patient, _ = either.table()
    game, passed, _ = either.table()
    assert "ConnectionRefusedError" in await_failure(either, patient)
    await_failure(either, passed)
    either.stage.set_deadline(0, game)
    either.await_pass(game)

    either.mailbox.start()
    wait_for(lambda: either.stage.hurry_retries(patient.name, passed.name) or either.settled(patient, passed), "mail")
    assert len(turn_mail(either, patient)) == 1
    assert turn_mail(either, passed) == []
    assert len(either.mailbox.to(passed.address, "You were passed")) == 1
    assert "failed: ConnectionRefusedError" in either.logs()
    either.assert_sound()


@pytest.mark.slow
def test_mail_is_retried_with_nobody_hurrying_it(either):
    either.mailbox.stop()
    _, mover, _ = either.table()
    await_failure(either, mover)
    either.mailbox.start()
    await_sent(either, mover)
    assert len(turn_mail(either, mover)) == 1
    either.assert_sound()


def test_one_slow_delivery_holds_up_no_other_mail_and_no_auto_pass(either):
    ana, slow = either.stage.people("Ana", "Slow")
    either.mailbox.stalled.add(slow.address)
    either.stage.game(ana, slow)
    wait_for(lambda: turn_mail(either, slow), "the slow delivery to begin")

    game, mover, _ = either.table()
    wait_for(lambda: turn_mail(either, mover), "the other mail")
    either.stage.set_deadline(0, game)
    either.await_pass(game)
    assert either.stage.notices(slow.name) == [{"kind": "turn", "pending": True, "sent": False, "error": ""}]

    either.mailbox.stalled.clear()
    await_sent(either, slow)
    either.assert_sound()


def test_a_refused_address_holds_up_no_other_and_is_tried_again(either):
    ana, refused = either.stage.people("Ana", "Refused")
    either.mailbox.refused.add(refused.address)
    either.stage.game(ana, refused)
    assert "450" in await_failure(either, refused)
    _, mover, _ = either.table()
    await_sent(either, mover)

    either.mailbox.refused.clear()
    wait_for(lambda: either.stage.hurry_retries(refused.name) or either.settled(refused), "the retry")
    assert len(turn_mail(either, refused)) == 1
    either.assert_sound()


@pytest.mark.slow
def test_a_sender_killed_in_mid_mail_repeats_it_once_with_the_same_message_id(either):
    ana, rui = either.stage.people("Ana", "Rui")
    either.mailbox.stalled.add(rui.address)
    either.stage.game(ana, rui)
    wait_for(lambda: turn_mail(either, rui), "the delivery to begin")
    for process in either.sweepers:
        process.kill()
    either.mailbox.stalled.clear()
    either.stage.end_lease(rui.name)
    revive(*either.sweepers)
    await_sent(either, rui)
    first, second = turn_mail(either, rui)
    assert first["Message-ID"] == second["Message-ID"]
    either.assert_sound()
