"""Starting a site, as an operator does."""

import socket
import sqlite3
import ssl
import subprocess
from contextlib import closing

import httpx
from aiosmtpd.controller import Controller
from aiosmtpd.smtp import AuthResult

from tests.support.processes import free_port, wait_for
from tests.support.remote import PASSWORD, Remote, link_in, next_move, pushed, soup
from tests.support.services import Mailbox
from tests.support.sites import UNOSITE
from tests.support.tls import certificate


def refusal(site, *words):
    done = site.command(*map(str, words), check=False)
    assert done.returncode == 1
    assert "Traceback" not in done.stderr
    return done.stderr


def test_celery_and_several_processes_are_refused_without_redis(new_site):
    site = new_site()
    assert "Celery needs REDIS_URL" in refusal(site, "worker")
    assert "Celery needs REDIS_URL" in refusal(site, "beat")
    assert "without REDIS_URL" in refusal(site, "serve", "--port", site.port, "--workers", 2)


def test_a_busy_port_is_refused(new_site):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        assert "cannot listen" in refusal(new_site(), "serve", "--port", taken.getsockname()[1])


def test_a_database_that_cannot_be_opened_is_refused_with_its_own_reason(new_site, postgres):
    site = new_site(DATABASE_URL=postgres.url("missing"))
    assert '"missing" does not exist' in refusal(site, "serve", "--port", site.port)
    with socket.socket() as silent:
        silent.bind(("127.0.0.1", 0))
        site.env["DATABASE_URL"] = f"postgres://uno:hunter2@127.0.0.1:{silent.getsockname()[1]}/uno"
        reason = refusal(site, "serve", "--port", site.port)
    assert "cannot open the database" in reason
    assert "hunter2" not in reason


def test_a_database_that_a_newer_release_migrated_is_refused(new_site):
    site = new_site()
    (site.folder / "data").mkdir()
    with closing(sqlite3.connect(site.folder / "data/unosite.sqlite3")) as database:
        database.executescript("""
            CREATE TABLE django_migrations (id, app, name, applied);
            INSERT INTO django_migrations VALUES (1, 'games', '9999_later', '2030-01-01 00:00:00');
        """)
    assert "newer release" in refusal(site, "serve", "--port", site.port)


def test_check_deploy_is_clean_behind_tls(new_site):
    site = new_site(UNO_SITE_URL="https://uno.example.org")
    assert "no issues (0 silenced)" in site.command("check", "--deploy", "--fail-level", "WARNING").stdout


def test_a_home_site_works_at_its_address_and_the_first_admin_can_play(new_site):
    site = new_site(DJANGO_SUPERUSER_PASSWORD="first-password-7")
    home = f"192.168.1.20:{site.port}"
    site.env["UNO_SITE_URL"] = f"http://{home}"
    assert f"unosite is at http://{home}/" in site.serve().output()
    assert "another server is using" in refusal(site, "serve", "--port", free_port())

    site.command("createsuperuser", "--noinput", "--username", "Ana", "--email", "ana@example.org")
    # In a session of its own it has no terminal to ask on, and reads its input.
    change, typed = [*UNOSITE, "changepassword", "Ana"], f"{PASSWORD}\n{PASSWORD}\n".encode()
    subprocess.run(change, input=typed, env=site.env, check=True, capture_output=True, start_new_session=True)

    # The connections go to loopback; the headers are those a phone would send.
    ana, rui = Remote(site.url, "Ana"), Remote(site.url, "Rui")
    for one in (ana, rui):
        one.http.headers.update({"Host": home, "Origin": f"http://{home}"})
    ana.log_in()
    assert ana.get("/admin/games/game/").status_code == 200
    game = ana.start_game(rui.sign_up())
    mover, watcher = (ana, rui) if next_move(ana.get(game).text) else (rui, ana)
    with watcher.socket(game, origin=f"http://{home}") as live:
        before = pushed(live)["version"]
        assert mover.post(f"{game}move/", **next_move(mover.get(game).text)).status_code == 302
        assert pushed(live, lambda message: message.get("version", 0) > before)["html"]
    mail = wait_for(lambda: [mail for mail in site.saved_mail() if "Confirm" in mail["Subject"]], "the mail")[0]
    assert link_in(mail, "/confirm-email/").startswith(f"http://{home}/")

    assert ana.get("/", headers={"Host": "elsewhere.test"}).status_code == 400
    assert "URLconf" not in ana.get("/nowhere/").text  # as Django's debugging page would say
    ana.http.headers["Origin"] = "http://elsewhere.test"
    assert ana.post("/games/new/", seats=2, turn_seconds=3600).status_code == 403
    health = httpx.get(f"{site.url}/healthz", trust_env=False).json()
    assert health | {"sweep_age_seconds": 0} == {
        "ok": True, "database": "ok", "redis": "unused", "sweep": "ok", "sweep_age_seconds": 0,
    }  # fmt: skip


def test_two_workers_share_pushes_and_healthz_says_what_is_missing(new_site, postgres, redis_server):
    site = new_site(DATABASE_URL=postgres.new_database(), REDIS_URL=redis_server.url)
    server = site.serve("--workers", 2)
    ana, rui = (Remote(site.url, name) for name in ("Ana", "Rui"))
    wait_for(lambda: _answers(ana), "a worker")
    game = ana.sign_up().start_game(rui.sign_up())
    mover, watcher = (ana, rui) if next_move(ana.get(game).text) else (rui, ana)
    with watcher.socket(game) as one, watcher.socket(game) as other:
        before = pushed(one)["version"]
        pushed(other)
        mover.post(f"{game}move/", **next_move(mover.get(game).text))
        for live in (one, other):
            assert soup(pushed(live, lambda message: message.get("version", 0) > before)["html"]).select("#table")

    health = ana.get("/healthz")
    assert (health.status_code, health.json()["redis"], health.json()["sweep"]) == (503, "ok", "down")
    assert "`unosite worker` and `unosite beat`" in server.output()
    redis_server.process.kill()
    assert ana.get("/healthz").json()["redis"] == "down"
    server.stop()
    assert server.popen.returncode == 0


def _answers(player):
    try:
        return player.get("/rules/")
    except httpx.ConnectError:
        return None


class OrdinaryMailbox(Mailbox):
    """Takes mail only after STARTTLS and a login."""

    def __init__(self, public, private):
        self.tls = ssl.create_default_context(ssl.Purpose.CLIENT_AUTH)
        self.tls.load_cert_chain(public, private)
        super().__init__()

    def start(self):
        def log_in(server, session, envelope, mechanism, given):
            return AuthResult(success=tuple(given) == (b"uno@example.org", b"p@ss/w:rd+1"), handled=False)

        demands = {"tls_context": self.tls, "require_starttls": True, "auth_required": True, "authenticator": log_in}
        self.controller = Controller(self, hostname="127.0.0.1", port=self.port, ready_timeout=30, **demands)
        self.controller.start()


def test_mail_goes_through_an_ordinary_mailbox_in_its_own_name(new_site, tmp_path, request):
    public, private = certificate(tmp_path)
    box = OrdinaryMailbox(public, private)
    request.addfinalizer(box.stop)
    url = f"smtp+tls://uno%40example.org:p%40ss%2Fw%3Ard+1@127.0.0.1:{box.port}"
    new_site(EMAIL_URL=url, SSL_CERT_FILE=str(public)).command("sendtestemail", "ana@example.org")
    assert [mail["From"] for mail in box.messages] == ["unosite <uno@example.org>"]
