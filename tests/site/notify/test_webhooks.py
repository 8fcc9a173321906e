"""Messages to Discord, Slack and ntfy, and the addresses that the site refuses to call."""

import json
import socket

import pytest

from games.models import Destination
from games.services.notify import hosts
from games.services.notify.transports import by_webhook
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


def test_a_deleted_webhook_is_not_tried_again_and_the_pages_say_so(ana, rui, hook, clock):
    hook.answers[DISCORD] = (404, {})
    duel(ana, rui)
    clock.run()
    clock.run(hours=1)
    assert len(hook.requests) == 1
    assert texts(browser(rui).get("/games/"), "#ways .failing") == [
        "The last message did not get through to: 127.0.0.1"
    ]
    assert "did not get through: HTTP 404" in texts(browser(rui).get("/settings/webhook/"), "#webhook small")[0]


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
            "https://me:secret@{host}{path}",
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
