"""Confirmed addresses, retries, staleness, and the mail folder."""

import io
import ssl
from types import SimpleNamespace

import aiosmtplib
import pytest
from aiosmtplib import SMTPRecipientRefused
from django.core.mail.backends.locmem import EmailBackend

from accounts.entry import addresses
from accounts.mail import letters
from accounts.mail.sending import trouble_in
from accounts.models import Letter, User
from games.notify.transports import by_mail
from games.services.seating import opening
from tests.support.play import browser, collect, duel, log, mailed
from tests.support.scenes import DAY, make, person
from tests.support.services import OrdinaryMailbox, read_mail
from tests.support.tls import certificate
from tests.support.visits import boss, texts

pytestmark = pytest.mark.usefixtures("clock")


@pytest.fixture
def server(monkeypatch):
    """A mail server that refuses the addresses in `refusing`, and lists the Message-ID of every try."""
    server = SimpleNamespace(refusing=set(), tries=[], reply=(450, "4.2.1 Mailbox busy"))
    accept = EmailBackend.send_messages

    def send_messages(backend, messages):
        [message] = messages
        server.tries.append(message.message()["Message-ID"])
        if message.to[0] in server.refusing:
            raise SMTPRecipientRefused(*server.reply, message.to[0])
        return accept(backend, messages)

    monkeypatch.setattr(EmailBackend, "send_messages", send_messages)
    return server


@pytest.mark.parametrize(("has_server", "confirmed", "sent"), [(True, True, 1), (True, False, 0), (False, False, 1)])
def test_a_real_mail_server_is_given_game_mail_for_confirmed_addresses_only(
    ana, clock, settings, has_server, confirmed, sent
):
    settings.UNO_HAS_MAIL_SERVER = has_server
    duel(ana, person("Leo", confirmed))
    clock.run()
    assert len(mailed()) == sent


def test_a_refused_mail_is_retried_with_back_off_under_one_message_id(ana, rui, clock, server):
    server.refusing = {rui.email}
    duel(ana, rui)
    tries = []
    for seconds in (0, 9, 1, 19, 1, 39):
        clock.run(seconds=seconds)
        tries.append(len(server.tries))
    assert tries == [1, 1, 2, 2, 3, 3]
    server.refusing = set()
    clock.run(seconds=1)
    assert mailed() == [("rui", "Your turn against Ana")]
    assert (len(server.tries), len(set(server.tries))) == (4, 1)
    clock.run(hours=12)
    assert len(set(server.tries)) == 2


def test_my_games_says_so_while_mail_fails(ana, rui, clock, server, settings):
    settings.UNO_HAS_MAIL_SERVER, server.refusing = True, {rui.email}
    duel(ana, rui)
    clock.run()
    assert texts(browser(rui).get("/games/"), "#not-told") == ["A message did not reach you. See why"]
    assert "could not be delivered" in browser(rui).get("/settings/push/").text
    server.refusing = set()
    clock.run(seconds=10)
    assert "mail-trouble" not in browser(rui).get("/settings/push/").text


@pytest.mark.parametrize(
    ("reply", "trouble"),
    [
        ("550 5.1.1 <quota@example.org>: user unknown", "NO_SUCH_MAILBOX"),
        ("550 5.1.10 Recipient not found\n5.1.10 See the help page", "NO_SUCH_MAILBOX"),
        ("552 5.2.2 Mailbox over quota", "MAILBOX_BUSY"),
        ("550 5.4.5 Daily user sending limit exceeded", "SITE_REFUSED"),
        ("550 5.1.8 Bad sender", "SITE_REFUSED"),
        ("554 5.7.1 Relay access denied", "SITE_REFUSED"),
        ("550 Hourly quota exceeded for 10.5.1.1", "SITE_REFUSED"),
        ("451 4.3.0 Try later", "SERVER_DOWN"),
        # With no enhanced code, the same reply may be about either address.
        ("550 No such mailbox: <rui@example.org>", "SITE_REFUSED"),
        ("550 Absender unbekannt", "SITE_REFUSED"),
        ("553 Remetente recusado", "SITE_REFUSED"),
        ("450 Greylisted", "SERVER_DOWN"),
        ("550 Refused under section 5.1.1 of our terms", "SITE_REFUSED"),
        ("550 5.1.1.7 is on a list", "SITE_REFUSED"),
        ("450 5.1.1 The directory is away", "SERVER_DOWN"),
    ],
)
def test_a_refusal_is_laid_at_the_right_door(reply, trouble):
    refusal = SMTPRecipientRefused(int(reply[:3]), reply[4:], "rui@example.org")
    assert trouble_in(refusal).name == trouble


@pytest.mark.parametrize(
    ("error", "trouble"),
    [
        (aiosmtplib.SMTPSenderRefused(550, "5.1.1 User unknown", "uno@example.org"), "SITE_REFUSED"),
        (aiosmtplib.SMTPSenderRefused(452, "4.2.2 Mailbox full", "uno@example.org"), "SERVER_DOWN"),
        (aiosmtplib.SMTPDataError(554, "5.2.2 No room in the Sent folder"), "SITE_REFUSED"),
        (aiosmtplib.SMTPAuthenticationError(535, "5.2.1 Account disabled"), "SITE_REFUSED"),
        (aiosmtplib.SMTPNotSupported("no STARTTLS"), "BAD_SETUP"),
        (aiosmtplib.SMTPServerDisconnected("Connection lost"), "SERVER_DOWN"),
        (aiosmtplib.SMTPReadTimeoutError("Timed out"), "SERVER_DOWN"),
        (aiosmtplib.SMTPConnectError("No route"), "SERVER_DOWN"),
        (ssl.SSLError(1, "wrong version number"), "BAD_SETUP"),
        (ssl.SSLEOFError(), "SERVER_DOWN"),
        (ConnectionRefusedError(), "SERVER_DOWN"),
    ],
)
def test_only_an_answer_to_the_recipient_is_ever_the_players(error, trouble):
    assert trouble_in(error).name == trouble


def send_through(box, settings):
    settings.UNO_HAS_MAIL_SERVER, settings.EMAIL_BACKEND = True, "accounts.mail.server.EmailBackend"
    settings.EMAIL_HOST, settings.EMAIL_PORT = "127.0.0.1", box.port


@pytest.mark.filterwarnings("ignore:Requiring AUTH while not requiring TLS")
@pytest.mark.parametrize(("scheme", "fault"), [("smtp+tls", "an unknown authority's"), ("smtp+ssl", "another host's")])
def test_mail_waits_out_a_bad_certificate_and_the_operator_is_told(
    ana, rui, clock, settings, caplog, tmp_path, request, scheme, fault
):
    bad = certificate(tmp_path, "127.0.0.2" if fault == "another host's" else "127.0.0.1")
    box = OrdinaryMailbox(bad, scheme)
    request.addfinalizer(box.stop)
    send_through(box, settings)
    settings.EMAIL_USE_TLS, settings.EMAIL_USE_SSL = scheme == "smtp+tls", scheme == "smtp+ssl"
    settings.EMAIL_HOST_USER, settings.EMAIL_HOST_PASSWORD = "uno", "secret"
    settings.EMAIL_CA_CERTS = str(bad[0]) if fault == "another host's" else ""
    duel(ana, rui)
    letters.reset_password(rui, rui.email, "link")
    clock.run()
    logged = [line.levelname for line in caplog.records if line.name == "accounts.mail.sending"]
    assert (box.messages, User.named("Rui").mail_failing, logged) == ([], False, ["ERROR", "ERROR"])
    assert "certificate verify failed" in texts(browser(boss()).get("/games/"), "#mail-refused")[0]
    assert "The site keeps trying" in texts(browser(rui).get("/settings/push/"), "#mail-trouble")[0]

    good = certificate(tmp_path)
    box.tls.load_cert_chain(*good)
    settings.EMAIL_CA_CERTS = str(good[0])
    clock.run(seconds=10)
    assert [mail["Subject"] for mail in box.messages] == [
        "UNO: Reset your password",
        "UNO: Your turn against Ana · turn 1",
    ]


@pytest.mark.parametrize(
    ("sender", "address", "players_fault"),
    [("UNO, the game <uno@example.org>", "rui@example.org", False), ("uno@example.org", "rui@@example.org", True)],
)
def test_an_address_that_cannot_be_written_is_its_owners(rui, clock, settings, mailbox, sender, address, players_fault):
    send_through(mailbox, settings)
    settings.DEFAULT_FROM_EMAIL = sender
    User.objects.filter(pk=rui.pk).update(email=address)
    letters.reset_password(rui, address, "link")
    clock.run()
    assert (User.named("Rui").mail_failing, Letter.objects.exists()) == (players_fault, not players_fault)


@pytest.mark.parametrize(
    ("site", "name"),
    [
        ("https://uno.example.org:8443", "uno.example.org"),
        ("http://127.0.0.1:8000", "[127.0.0.1]"),
        ("http://[::1]:8000", "[IPv6:::1]"),
    ],
)
def test_the_site_greets_the_mail_server_by_its_own_host(rui, clock, settings, mailbox, site, name):
    send_through(mailbox, settings)
    settings.UNO_SITE_URL = site
    letters.reset_password(rui, rui.email, "link")
    clock.run()
    assert mailbox.greetings == [name]
    assert mailbox.messages[0]["Message-ID"].endswith(f"@{name}>")


def test_no_such_mailbox_is_final_until_the_address_changes(ana, rui, clock, server, settings):
    settings.UNO_HAS_MAIL_SERVER, server.refusing, server.reply = True, {rui.email}, (550, "5.1.1 User unknown")
    duel(ana, rui)
    letters.reset_password(rui, rui.email, "link")
    clock.run()
    clock.run(hours=5)
    assert (len(server.tries), Letter.objects.count()) == (2, 0)
    assert texts(browser(rui).get("/games/"), "#not-told") == ["A message did not reach you. See why"]
    assert "could not be delivered" in browser(rui).get("/settings/push/").text
    addresses.confirm(rui, "new@example.org")
    assert "mail-trouble" not in browser(rui).get("/settings/push/").text
    clock.run()
    assert mailed() == [("new", "Your turn against Ana")]


def test_a_failure_at_the_old_address_is_not_laid_on_a_new_one(ana, rui, clock, monkeypatch):
    def change_and_refuse(backend, messages):
        addresses.confirm(User.named("Rui"), "new@example.org")
        raise SMTPRecipientRefused(550, "5.1.1 User unknown", rui.email)

    monkeypatch.setattr(EmailBackend, "send_messages", change_and_refuse)
    duel(ana, rui)
    clock.run()
    monkeypatch.undo()
    clock.run(seconds=10)
    assert (User.named("Rui").mail_failing, mailed()) == (False, [("new", "Your turn against Ana")])


def test_the_sites_quota_is_shown_to_the_operator_and_waits(ana, rui, clock, server, settings, caplog):
    settings.UNO_HAS_MAIL_SERVER, server.refusing, server.reply = True, {rui.email}, (550, "5.4.5 Daily limit")
    operator = browser(boss())
    duel(ana, rui)
    clock.run()
    clock.run(minutes=29)
    assert (len(server.tries), [line.levelname for line in caplog.records if "5.4.5" in line.message]) == (1, ["ERROR"])
    assert "5.4.5 Daily limit" in texts(operator.get("/games/"), "#mail-refused")[0]
    assert texts(browser(rui).get("/games/"), "#not-told, #mail-refused") == ["A message did not reach you. See why"]
    assert "The site keeps trying" in texts(browser(rui).get("/settings/push/"), "#mail-trouble")[0]
    server.refusing = set()
    clock.run(minutes=1)
    assert (mailed(), texts(operator.get("/games/"), "#mail-refused")) == ([("rui", "Your turn against Ana")], [])


def test_one_refused_address_holds_up_neither_other_mail_nor_the_clock(ana, rui, bia, clock, server):
    server.refusing = {rui.email}
    game = duel(ana, rui)
    duel(ana, bia, turn_seconds=7 * DAY)
    clock.run()
    assert mailed() == [("bia", "Your turn against Ana")]
    clock.run(days=1)
    assert (log(game), mailed()) == ([(1, "timeout", "site")], [("ana", "Your turn against Rui")])


def test_a_turn_mail_is_dropped_once_the_turn_is_over(ana, rui, clock, server):
    server.refusing = {rui.email}
    game = duel(ana, rui)
    clock.run()
    server.refusing = set()
    make(game, rui, "draw")
    clock.run(minutes=1)
    assert mailed() == [("ana", "Your turn against Rui")]


def invite(sender, guest):
    opening.open_table(sender, 2, DAY, invitees=(guest,))


def reset(_, user):
    letters.reset_password(user, user.email, "http://uno.test/key")


@pytest.mark.parametrize("write", [invite, reset])
@pytest.mark.parametrize(("hours", "sent"), [(72, 1), (73, 0)])
def test_other_mail_is_dropped_after_three_days(ana, rui, clock, server, write, hours, sent):
    server.refusing = {rui.email}
    write(ana, rui)
    clock.run()
    server.refusing = set()
    clock.run(hours=hours)
    assert (len(mailed()), len(set(server.tries))) == (sent, 1)
    assert not Letter.objects.exists()
    assert not rui.notices.filter(due_at__isnull=False).exists()


@pytest.mark.parametrize("write", [invite, reset])
def test_a_crash_after_sending_repeats_that_mail_with_the_same_message_id(ana, rui, clock, monkeypatch, write):
    accept = EmailBackend.send_messages

    def send_and_die(backend, messages):
        accept(backend, messages)
        raise SystemExit

    write(ana, rui)
    with monkeypatch.context() as patch:
        patch.setattr(EmailBackend, "send_messages", send_and_die)
        with pytest.raises(SystemExit):
            by_mail.sweep()
    clock.run(seconds=119)
    [first] = collect()
    clock.run(seconds=1)
    [second] = collect()
    assert first.message()["Message-ID"] == second.message()["Message-ID"]


@pytest.mark.parametrize("write", [invite, reset])
def test_a_sweep_slowed_by_the_mail_server_leaves_the_rest_to_the_next(ana, rui, bia, clock, monkeypatch, write):
    accept = EmailBackend.send_messages
    monkeypatch.setattr(EmailBackend, "send_messages", lambda *mail: clock.jump(seconds=5) or accept(*mail))
    for user in (rui, bia):
        write(ana, user)
    for _ in range(2):
        by_mail.sweep()
        assert len(collect()) == 1


def test_a_long_accented_subject_survives_serialising(rui, clock):
    duel(person("Conceição_Araújo"), rui)
    clock.run(hours=20)
    written = collect()[0].message().as_bytes(linesep="\r\n")
    assert read_mail(written)["Subject"] == "UNO: Time is running out in your game against Conceição_Araújo · turn 1"


@pytest.fixture
def folder(settings, tmp_path):
    settings.EMAIL_BACKEND, settings.UNO_DATA_DIR = "accounts.mail.folder.EmailBackend", tmp_path
    return tmp_path / "mail"


def test_without_a_server_mail_is_printed_and_saved_for_the_operator_alone(rui, clock, folder, capsys):
    duel(person("João"), rui)
    clock.run()
    [saved] = (read_mail(path.read_bytes()) for path in folder.glob("*.eml"))
    assert saved["Subject"] == "UNO: Your turn against João · turn 1"
    assert [part.get_content_type() for part in saved.iter_parts()] == ["text/plain", "text/html"]
    assert "Mail to rui@example.org: UNO: Your turn against João" in capsys.readouterr().out
    assert folder.stat().st_mode & 0o077 == 0


def test_a_console_that_cannot_print_a_mail_does_not_have_it_saved_again(rui, clock, folder, monkeypatch):
    monkeypatch.setattr("sys.stdout", io.TextIOWrapper(io.BytesIO(), "ascii"))
    duel(person("João"), rui)
    clock.run()
    clock.run(minutes=1)
    assert len(list(folder.iterdir())) == 1
