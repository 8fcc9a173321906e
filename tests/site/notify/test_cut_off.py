"""A sender is killed in the middle of a message, and whoever takes over says so."""

import pytest
from aiosmtplib import SMTPServerDisconnected
from django.core.mail.backends.locmem import EmailBackend

from accounts.mail import letters
from games.notify import calls
from games.notify.transports import by_mail
from tests.support.clubs import do
from tests.support.play import browser, change, collect, duel
from tests.support.scenes import club_of


def die(*_, **__):
    raise SystemExit


def hang_up(*_):
    raise SMTPServerDisconnected("Connection lost")


@pytest.mark.parametrize("failed_before", [False, True])
@pytest.mark.parametrize("way", ["game mail", "account mail", "push", "webhook", "club"])
def test_it_is_logged_once_and_sent_again(ana, rui, service, phone_of, clock, monkeypatch, caplog, way, failed_before):
    if way == "game mail":
        duel(ana, rui)
    elif way == "account mail":
        letters.reset_password(rui, rui.email, "link")
    elif way == "push":
        change(rui, mail_mode="none"), phone_of(rui), duel(ana, rui)
    elif way == "webhook":
        browser(rui).post("/settings/webhook/", {"url": f"{service.url}/topic"})
    else:
        do(ana, club_of(ana, rui), "webhook", url=f"{service.url}/topic")

    def lines():
        return [line.message.split()[0] for line in caplog.records if "was cut off" in line.message]

    with monkeypatch.context() as patch:
        if failed_before:
            patch.setattr(EmailBackend, "send_messages", hang_up)
            patch.setattr(calls, "post", lambda *_, **__: calls.Outcome("no connection", try_again=True))
            clock.run()
        patch.setattr(EmailBackend, "send_messages", die)
        patch.setattr(calls, "post", die)
        with pytest.raises(SystemExit):
            clock.run(seconds=10)
    clock.run(seconds=119)
    assert lines() == []
    clock.run(seconds=1)
    clock.run(minutes=10)
    row = {"game mail": "notice", "account mail": "letter", "club": "announcement"}.get(way, "delivery")
    assert (lines(), len(collect() + service.requests)) == ([row], 1)


def test_a_slow_senders_answer_is_not_taken_for_that_of_the_next(ana, rui, clock, monkeypatch):
    game, send = duel(ana, rui), EmailBackend.send_messages

    def overtaken(backend, messages):
        clock.jump(seconds=1)
        rui.save(update_fields=["link_salt"])  # which ends the mail's link, and so queues it anew
        monkeypatch.setattr(EmailBackend, "send_messages", die)
        with pytest.raises(SystemExit):  # the second sender is still at work when the first is done
            by_mail.sweep()
        monkeypatch.setattr(EmailBackend, "send_messages", send)
        return send(backend, messages)

    monkeypatch.setattr(EmailBackend, "send_messages", overtaken)
    by_mail.sweep()
    assert game.notices.get().sent_at is None
    clock.run(minutes=3)
    assert len(collect()) == 2
