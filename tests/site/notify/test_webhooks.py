"""Messages to Discord, Slack and ntfy, and the addresses that the site refuses to call."""

import json
import socket
from base64 import b64decode

import pytest

from games.notify import hosts
from games.notify.models import Destination
from games.notify.transports import by_webhook
from tests.support.play import NIGHT, browser, change, duel, mailed, reason
from tests.support.receivers import Phone
from tests.support.scenes import guest, make
from tests.support.visits import page, texts

pytestmark = pytest.mark.usefixtures("clock")

DISCORD, SLACK, NTFY = "/api/webhooks/123/abc-DEF_1", "/services/T0/B0/abc", "/family-uno"


def set_webhook(user, url):
    return browser(user).post("/settings/webhook/", {"url": url})


def text_of(request):
    if request.path == NTFY:
        return request.body.decode()
    return json.loads(request.body)["content" if request.path == DISCORD else "text"]


@pytest.fixture
def hook(rui, service, clock):
    """Rui's webhook, which has had its test message."""
    set_webhook(rui, service.url + DISCORD)
    clock.run()
    service.requests.clear()
    return service


@pytest.mark.parametrize("path", [DISCORD, SLACK, NTFY])
def test_saving_sends_a_test_and_then_each_turn_with_its_link_and_no_card_or_key(ana, rui, service, clock, path):
    assert set_webhook(rui, f" {service.url}{path}\n").status_code == 302
    game = make(duel(rui, ana), ana, "play", "red-7")
    clock.run(minutes=5)
    test, turn = map(text_of, service.at(path))
    assert test.startswith("UNO · Rui · This is a test message")
    assert turn.splitlines() == [
        "UNO · Rui · Your turn against Ana",
        "Move by Tue 5 Jan, 12:00 (UTC time).",
        f"http://uno.test/games/{game.pk}/",
    ]
    assert mailed() == [("rui", "Your turn against Ana")]


@pytest.mark.parametrize("path", [DISCORD, SLACK, NTFY])
def test_a_name_mentions_nobody_and_is_no_markup(rui, service, clock, path):
    set_webhook(rui, service.url + path)
    for name in ("@everyone <!channel> <@1>", "**a** _b_ `c` ~d~ ||e|| :x:", "[a](https://evil.example) #1"):
        duel(guest(name), rui)
    clock.run()
    assert len(service.requests) == 4
    for request in service.requests[1:]:
        headline = text_of(request).splitlines()[0]
        assert not set(headline) & set("@<>*_`~|:[]#.")
        assert path != DISCORD or json.loads(request.body)["allowed_mentions"] == {"parse": []}


def test_an_empty_address_removes_it_and_what_was_waiting_for_it(ana, rui, hook, clock):
    duel(ana, rui)
    assert set_webhook(rui, "").status_code == 302
    clock.run()
    assert (Destination.objects.count(), hook.requests) == (0, [])


def test_it_waits_for_the_morning(ana, rui, hook, clock):
    change(rui, **NIGHT)
    clock.jump(hours=12)
    duel(ana, rui)
    clock.run(hours=7, seconds=-1)
    assert hook.requests == []
    clock.run(seconds=1)
    assert len(hook.requests) == 1


def test_a_busy_service_is_tried_again_until_the_turn_is_over(ana, rui, hook, clock):
    hook.answers[DISCORD] = (429, {"Retry-After": "0.5"})
    game = duel(ana, rui)
    clock.run()
    clock.run(seconds=10)
    make(game, rui, "draw")
    clock.run(hours=1)
    assert len(hook.requests) == 2


@pytest.mark.parametrize(
    ("status", "headers", "seconds"),
    [
        (429, {}, 10),
        (429, {"Retry-After": "90.5"}, 91),
        (429, {"Retry-After": "20000"}, 20000),
        (429, {"Retry-After": "Mon, 04 Jan 2027 12:05:00 GMT"}, 300),
        (429, {"Retry-After": "soon"}, 10),
        (503, {"Retry-After": "60"}, 60),
    ],
)
def test_all_messages_wait_when_the_service_asks_and_keep_their_order(
    ana, rui, bia, hook, clock, status, headers, seconds
):
    hook.answers[DISCORD] = (status, headers)
    duel(ana, rui)
    clock.run()
    clock.jump(seconds=1)
    duel(bia, rui)
    clock.run(seconds=seconds - 2)
    assert len(hook.requests) == 1
    assert "asks us to wait" in texts(browser(rui).get("/settings/webhook/"), "#webhook small")[0]
    hook.answers.clear()
    clock.run(seconds=1)
    assert [text_of(request).splitlines()[0][-3:] for request in hook.requests] == ["Ana", "Ana", "Bia"]


@pytest.mark.parametrize(("path", "status"), [(DISCORD, 404), (DISCORD, 401), (SLACK, 403), (SLACK, 404), (SLACK, 410)])
def test_a_deleted_webhook_is_dropped_and_i_am_told_by_the_other_ways(ana, rui, service, phone_of, clock, path, status):
    change(rui, mail_mode="warnings")
    phone, gone = phone_of(rui), "Your webhook no longer works"
    set_webhook(rui, service.url + path)
    clock.run()
    service.answers[path] = (status, {})
    duel(ana, rui), duel(ana, rui)
    clock.run()
    duel(ana, rui), browser(rui).post("/settings/webhook/", {"test": ""})
    clock.run(hours=1)
    assert (len(service.at(path)), mailed(), phone.titles().count(gone)) == (2, [("rui", gone)], 1)
    assert texts(browser(rui).get("/settings/push/"), "#ways .failing") == [gone]
    shown = browser(rui).get("/settings/webhook/")
    assert ("no longer works" in texts(shown, "#webhook small")[0], path in shown.text) == (True, False)
    set_webhook(rui, "")
    assert texts(browser(rui).get("/settings/push/"), "#ways .failing") == []


@pytest.mark.parametrize(("path", "status"), [(DISCORD, 400), (DISCORD, 403), (SLACK, 400), (NTFY, 404), (NTFY, 403)])
def test_any_other_refusal_loses_only_that_message_and_the_pages_say_so(rui, service, clock, path, status):
    service.answers[path] = (status, {})
    set_webhook(rui, service.url + path)
    clock.run()
    clock.run(minutes=10)
    assert (len(service.requests), rui.destinations.get().url) == (1, service.url + path)
    assert texts(browser(rui).get("/settings/push/"), "#ways .failing") == [
        "The last message did not get through to: 127.0.0.1"
    ]
    why = "the name or password is wrong or missing" if (path, status) == (NTFY, 403) else f"HTTP {status}"
    assert f"did not get through: {why}" in texts(browser(rui).get("/settings/webhook/"), "#webhook small")[0]


@pytest.mark.parametrize(
    ("typed", "sent"), [("rui:hush", "rui:hush"), (":tk_hush", ":tk_hush"), ("rui:hush#é@:%2F?", "rui:hush#é@:/?")]
)
def test_ntfy_is_given_the_name_and_password_in_its_address(rui, service, clock, caplog, typed, sent):
    assert set_webhook(rui, f"http://{typed}@{service.host}{NTFY}").status_code == 302
    with caplog.at_level("DEBUG"):
        clock.run()
    scheme, login = service.at(NTFY)[0].headers["Authorization"].split()
    assert (scheme, b64decode(login).decode(), rui.destinations.get().label) == ("Basic", sent, "127.0.0.1")
    assert "hush" not in caplog.text + browser(rui).get("/games/").text


def test_a_message_that_gets_no_answer_is_not_posted_twice(ana, rui, hook, clock, monkeypatch):
    monkeypatch.setattr(by_webhook, "_PATIENCE_SECONDS", 0.2)
    hook.stalled.add(DISCORD)
    duel(ana, rui)
    clock.run()
    clock.run(hours=1)
    assert (len(hook.requests), rui.destinations.get().error) == (1, "no answer")


class TestAddresses:
    """Nothing here may connect, or even look a name up."""

    @pytest.fixture(autouse=True)
    def _offline(self, monkeypatch, settings):
        settings.UNO_NOTIFY_HOSTS = ["ntfy.lan", "chat.lan:8065"]
        monkeypatch.setattr(socket, "getaddrinfo", lambda *name: pytest.fail(f"looked up {name}"))

    @pytest.mark.parametrize(
        ("url", "service"),
        [
            ("https://discord.com/api/webhooks/1/a-b_C?thread_id=2", "Discord"),
            ("https://canary.discordapp.com/api/v10/webhooks/1/a", "Discord"),
            ("https://hooks.slack.com/services/T0/B0/abc", "Slack"),
            ("HTTPS://NTFY.SH:443/topic", "ntfy"),
            ("http://ntfy.lan/topic", "ntfy"),
            ("http://chat.lan:8065/hooks/abc", "Slack"),
        ],
    )
    def test_each_service_is_known_by_its_address(self, url, service):
        assert hosts.webhook_service(url) == service

    @pytest.mark.parametrize(
        "host",
        ["fcm.googleapis.com", "updates.push.services.mozilla.com", "web.push.apple.com", "a.notify.windows.com"],
    )
    def test_the_browsers_push_services_are_called_over_https_only(self, host):
        assert hosts.is_push_service(f"https://{host}/w/?token=a%2Bb:c")
        assert not hosts.is_push_service(f"http://{host}/w/")
        assert hosts.webhook_service(f"https://{host}/topic") is None

    @pytest.mark.parametrize(
        "url",
        [
            "http://{host}{path}",
            "ftp://{host}{path}",
            "https://{host}:8443{path}",
            "https://{host}.example.org{path}",
            "https://evil{host}{path}",
            "https://{host}@example.org{path}",
            "https://me:secret@{host}.example.org{path}",
            "https://{host}:443@example.org{path}",
            "https://me:secret@example.org/@{host}{path}",
            "https://me:secret@me:secret/{host}{path}",
            "https://example.org\\@{host}{path}",
            "https://example.org#@{host}{path}",
            "https://example.org/{host}{path}",
            "https://{host}{path}\r\nX: y",
            "https://{host}{path}?" + "a" * 2000,
            "https://127.0.0.1{path}",
            "https://[::1]{path}",
            "http://ntfy.lan:81{path}",
            "http://chat.lan{path}",
            "http://sub.ntfy.lan{path}",
        ],
        ids=lambda url: url[:50],
    )
    def test_any_other_is_refused_for_both_and_loses_nothing(self, rui, receiver, url):
        set_webhook(rui, "ntfy.sh/kept/")
        typed = url.format(host="ntfy.sh", path="/topic")
        response = set_webhook(rui, typed)
        assert (response.status_code, reason(response)[:23]) == (422, "That is not the address")
        assert page(response).select_one("#url")["value"] == typed
        endpoint = url.format(host="fcm.googleapis.com", path="/fcm/send/a")
        response = browser(rui).post("/settings/push/", Phone(receiver).subscription | {"endpoint": endpoint})
        assert (response.status_code, Destination.objects.get().url) == (422, "https://ntfy.sh/kept")

    @pytest.mark.parametrize(
        "url", ["https://discord.com/channels/1/2", "https://ntfy.sh/", "https://ntfy.sh/v1/account"]
    )
    def test_so_is_a_page_of_a_service_that_is_no_webhook(self, url):
        assert hosts.webhook_service(url) is None

    @pytest.mark.parametrize(
        "url", ["https://me:secret@discord.com/api/webhooks/1/a", "me@ntfy.sh/topic", "me:a/b@ntfy.sh/topic"]
    )
    def test_a_login_that_cannot_be_used_is_explained(self, rui, url):
        assert "name:password@ntfy.sh/topic" in reason(set_webhook(rui, url))

    def test_a_push_service_takes_no_login(self):
        assert not hosts.is_push_service("https://me:secret@fcm.googleapis.com/fcm/send/a")

    def test_googles_other_host_is_called_at_one_path_only(self):
        assert hosts.is_push_service("https://jmt17.google.com/fcm/send/a-b:APA91_c")
        for path in ("", "/fcm/send/", "/video/a", "/fcm/send/../../a", "/fcm/send/%2e%2e", "/a?/fcm/send/a"):
            assert not hosts.is_push_service(f"https://jmt17.google.com{path}")
        assert not hosts.is_push_service("https://www.google.com/fcm/send/a")


@pytest.mark.parametrize("hurried", [False, True])
def test_no_message_overtakes_one_that_is_tried_again(ana, rui, bia, hook, clock, hurried):
    hook.answers[DISCORD] = (500, {})
    duel(ana, rui)
    clock.run()
    del hook.answers[DISCORD]
    duel(bia, rui)
    if hurried:
        browser(rui).post("/settings/webhook/", {"test": ""})
    for _ in range(3):
        clock.run(seconds=1 if hurried else 6)
    titles = [text_of(request).splitlines()[0].split(" · ")[-1] for request in hook.requests]
    assert titles == [*["Your turn against Ana"] * 2, "Your turn against Bia", *["This is a test message"] * hurried]
