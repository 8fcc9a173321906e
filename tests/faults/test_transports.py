"""A push service, a webhook or the mail server is slow, and the others are not."""

import secrets

import pytest

from tests.support.processes import wait_for
from tests.support.receivers import Phone


def reachable(stack):
    """Somebody with a device and a webhook, and the places at which each way reaches them."""
    person, phone, hook = stack.stage.person("Rui"), Phone(stack.receiver), f"/{secrets.token_hex(4)}"
    assert person.post("/settings/push/", **phone.subscription).status_code == 302
    assert person.post("/settings/webhook/", url=stack.receiver.url + hook).status_code == 302
    wait_for(lambda: stack.receiver.at(hook), "the test message")
    return person, {"push": phone.path, "webhook": hook, "mail": person.address}


def told_of_a_turn(stack, places):
    return {
        "push": bool(stack.receiver.at(places["push"])),
        "webhook": len(stack.receiver.at(places["webhook"])) > 1,
        "mail": bool(stack.mailbox.to(places["mail"], "our turn")),
    }


@pytest.mark.parametrize("slow", ["push", "webhook", "mail"])
def test_a_transport_whose_every_lane_is_stalled_holds_up_no_other(either, slow):
    ana, people = either.stage.person("Ana"), [reachable(either) for _ in range(3 * len(either.sweepers) + 1)]
    stalled = either.mailbox.stalled if slow == "mail" else either.receiver.stalled
    stalled.update(places[slow] for _, places in people)
    for person, _ in people:
        either.stage.remind(either.stage.game(ana, person))  # which goes by every way at once

    def count(way):
        return sum(told_of_a_turn(either, places)[way] for _, places in people)

    for way in {"push", "webhook", "mail"} - {slow}:
        wait_for(lambda way=way: count(way) == len(people), way)
    assert 0 < wait_for(lambda: count(slow), slow) < len(people)
    stalled.clear()
    wait_for(lambda: count(slow) == len(people), "the rest")
    either.assert_sound()


def test_a_silent_webhook_with_many_messages_holds_up_nobody_elses(either):
    ana, (fay, places) = either.stage.person("Ana"), reachable(either)
    either.receiver.stalled.add(places["webhook"])
    for _ in range(5):
        either.stage.game(ana, fay)
    wait_for(lambda: told_of_a_turn(either, places)["webhook"], "the first message")
    reachable(either)
    assert len(either.receiver.at(places["webhook"])) == 2
