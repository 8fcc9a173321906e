"""The main job on Celery, for any site that has a database, Redis and a mail server."""

from contextlib import closing

from tests.support.processes import wait_for
from tests.support.receivers import Phone, Receiver
from tests.support.remote import Remote, link_in, next_move, soup, update_on


def play_with_mail_and_an_auto_pass(site, mailbox):
    with closing(Receiver()) as receiver:
        _play(site, mailbox, receiver)


def _play(site, mailbox, receiver):
    site.env["UNO_NOTIFY_HOSTS"] = receiver.host
    site.serve()
    site.start("worker")
    site.start("beat")
    wait_for(lambda: "Traceback" in site.logs() or Remote(site.url, "Monitor").get("/healthz").is_success, "a sweep")
    assert "Traceback" not in site.logs(), site.logs()

    people = [Remote(site.url, name).sign_up() for name in ("Ana", "Rui")]
    for one in people:
        [letter] = wait_for(lambda one=one: mailbox.to(one.address, "Confirm"), "the confirmation mail")
        assert one.post(link_in(letter, "/confirm-email/")).status_code == 302
        assert one.post("/settings/orders/", draw_order="never").status_code == 302

    game = people[0].start_game(people[1], turn_seconds=3600)
    mover, watcher = people if next_move(people[0].get(game).text) else reversed(people)
    [mail] = wait_for(lambda: mailbox.to(mover.address, "Your turn"), "the turn mail")
    # The first card may skip a turn.
    assert mail["Subject"] in [f"UNO: Your turn against {watcher.name} · turn {number}" for number in (1, 2)]
    assert link_in(mail, "/turn/").startswith(site.url)

    phone = Phone(receiver)
    assert watcher.post("/settings/push/", **phone.subscription).status_code == 302
    with watcher.socket(game) as socket:
        assert update_on(socket)["version"] == 0
        site.python("""
            from django.utils import timezone
            from games.models import Game
            Game.objects.update(deadline=timezone.now(), due_at=timezone.now())
        """)
        table = soup(update_on(socket, lambda message: message.get("version") == 1)["html"])
    assert table.select_one("#status").text == "Your turn"
    assert f"{mover.name} ran out of time." in table.select_one("#recap").text
    wait_for(lambda: mailbox.to(mover.address, "You were passed"), "the mail about the miss")
    [push] = wait_for(phone.pushes, "the push")
    assert (push.shown["title"], push.shown["url"]) == (f"Your turn against {mover.name}", site.url + game)
    assert push.signer == soup(watcher.get("/settings/push/").text).select_one("#turn-on")["data-key"]
    assert mailbox.to(watcher.address, "Your turn") == []  # just seen, so it waits five minutes
    assert watcher.get("/healthz").json()["ok"]
    assert "All 1 games match" in site.command("verify_games").stdout
    assert "Traceback" not in site.logs(), site.logs()
    assert "PostgreSQL is unreachable" not in site.logs(), site.logs()
