"""Turning notifications on, and seeing one. A test's browser reaches no push service, so the test stands in."""

import json

import pytest
from playwright.sync_api import expect

from tests.browser.audit import Audit
from tests.browser.players import PHONE, Toucher
from tests.support.receivers import Phone

pytestmark = pytest.mark.full_chromium

HANDS = {"Ana": "red-1 red-2 blue-3", "Rui": "red-7 red-8 blue-9"}
SHOWN = """async () => (await (await navigator.serviceWorker.ready).getNotifications())
  .map(({ title, tag, data }) => ({ title, tag, data }))"""
HIDDEN = """(hidden) => {
  Object.defineProperty(document, "hidden", { value: hidden, configurable: true });
  document.dispatchEvent(new Event("visibilitychange"));
}"""
# Sends the worker an event, and lists what it asks of a browser that, like iOS, replaces no notification.
IN_WORKER = """async ([type, text]) => {
  const asked = [], waits = [], json = () => JSON.parse(text);
  PushManager.prototype.subscribe = async () => asked.push("subscribe") && { toJSON: json };
  const shown = (tag) => ({ tag, close: () => asked.push(`close ${tag}`) });
  registration.getNotifications = async () => [shown("a"), shown("b")];
  registration.showNotification = async (_, { tag }) => asked.push(`show ${tag}`);
  dispatchEvent(Object.assign(new Event(type), { data: { json }, waitUntil: (wait) => waits.push(wait) }));
  await Promise.all(waits);
  return asked;
}"""
# A heartbeat would put right what the server had got wrong about who is looking.
NO_HEARTBEAT = "{ const every = setInterval; setInterval = (job, ms) => ms < 15000 && every(job, ms); }"
NO_PUSH = "delete window.PushManager"
IPHONE = "Mozilla/5.0 (iPhone; CPU iPhone OS 17_0 like Mac OS X) AppleWebKit/605.1.15 Version/17.0 Mobile Safari/604.1"


def as_json(phone):
    keys = dict(phone.subscription)
    return json.dumps({"endpoint": keys.pop("endpoint"), "keys": keys})


def subscribing_as(player, phone):
    """The browser's subscription is `localStorage.held`, and its next one `localStorage.next`."""
    player.context.grant_permissions(["notifications"])
    player.context.add_init_script(f"""
      const held = () => localStorage.held ? {{
        options: {{ applicationServerKey: Uint8Array.from(atob(localStorage.key64), (c) => c.charCodeAt(0)).buffer }},
        toJSON: () => JSON.parse(localStorage.held),
        unsubscribe: async () => localStorage.removeItem("held"),
      }} : null;
      PushManager.prototype.getSubscription = async () => held();
      PushManager.prototype.subscribe = async ({{ applicationServerKey }}) => {{
        if (localStorage.next === "fails") throw new Error();
        localStorage.key64 = btoa(String.fromCharCode(...applicationServerKey));
        localStorage.held = localStorage.next ?? JSON.stringify({as_json(phone)});
        return held();
      }}""")


def devices(player):
    exported = player.context.request.get(f"{player.url}/settings/export/").json()["devices_and_webhook"]
    return [device["url"] for device in exported if device["url"]]


def deliver(player, push):
    devtools, registrations = player.context.new_cdp_session(player.page), []
    devtools.on("ServiceWorker.workerRegistrationUpdated", lambda event: registrations.extend(event["registrations"]))
    devtools.send("ServiceWorker.enable")
    registration = player.until(lambda: registrations)[0]["registrationId"]
    message = {"origin": player.url, "registrationId": registration, "data": push.text}

    # Chromium may forget a notification that is asked for while it is being put up. Another replaces it by its tag.
    def is_shown():
        devtools.send("ServiceWorker.deliverPushMessage", message)
        player.page.wait_for_timeout(500)
        return push.shown["title"] in [shown["title"] for shown in player.page.evaluate(SHOWN)]

    player.until(is_shown)


def test_the_offer_follows_a_first_move_and_the_service_worker_shows_the_turn(visit, scene, site, rui):
    game, phone = scene.arranged(HANDS), Phone(site.receiver)
    subscribing_as(ana := visit("Ana", kind=Toucher, **PHONE), phone)
    ana.page.add_init_script(NO_HEARTBEAT)
    expect(ana.watch(game)("#push-offer")).to_be_hidden()
    ana.press(ana.card("red-1"))
    expect(ana("#push-on")).to_be_in_viewport()
    audit = Audit(ana)
    audit.look()
    ana.follow(ana("#push-on"))
    assert (ana.path, ana("main > .note").inner_text()) == (game, "Notifications are on for this device.")
    expect(ana.watch(game)("#push-offer")).to_be_hidden()

    def in_view_beyond(before):
        return ana.until(lambda: (until := scene.in_view("Ana", game)) > before and until)

    by_phone = in_view_beyond(0)
    other_device = visit("Ana").watch(game)
    by_both = in_view_beyond(by_phone)
    other_device.page.close()
    in_view_beyond(by_both)  # the phone is asked again
    rui.play(game, "red-7")
    ana.until(lambda: scene.held_pushes("Ana"))
    assert phone.pushes() == []
    ana.page.evaluate(HIDDEN, True)
    [turn] = ana.until(phone.pushes)
    assert ana.page.evaluate("localStorage.key64").translate(str.maketrans("+/", "-_", "=")) == turn.signer
    deliver(ana, turn)
    assert ana.page.evaluate(SHOWN) == [{"title": "Your turn against Rui", "tag": game[7:-1], "data": site.url + game}]

    rui.move(game, "resign")
    deliver(ana, ana.until(lambda: phone.pushes()[1:])[0])
    assert [shown["title"] for shown in ana.page.evaluate(SHOWN)] == ["Game over against Rui"]
    ana.page.evaluate(HIDDEN, False)
    ana.until(lambda: ana.page.evaluate(SHOWN) == [])

    audit.open("/settings/push/", "/games/", "/settings/webhook/")
    ana("#url").fill(f"{site.receiver.url}/topic")
    ana.follow(ana("#save"))
    expect(ana("#webhook small")).to_contain_text("A message was accepted")
    audit.look()
    audit.verdict()


def test_a_tap_on_a_notification_opens_its_table(visit, scene, site):
    game = scene.dealt("Rui", "Ana")
    subscribing_as(ana := visit("Ana"), Phone(site.receiver))
    ana.follow(ana.go("/settings/push/")("#push-on"))
    [worker] = ana.until(lambda: ana.context.service_workers)
    # Only a person's own tap may open a window, so the test sees which one is asked for.
    opened = worker.evaluate(
        """(url) => new Promise((opened) => {
          clients.openWindow = opened;
          const tap = Object.assign(new Event("notificationclick"), { waitUntil() {} });
          dispatchEvent(Object.assign(tap, { notification: { data: url, close() {} } }));
        })""",
        site.url + game,
    )
    assert opened == game


def test_each_visit_renews_the_subscription_until_the_device_is_removed(visit, scene, site):
    subscribing_as(ana := visit("Ana"), Phone(site.receiver))
    ana.follow(ana.go("/settings/push/")("#push-on"))
    says = ana("p[data-if-push]:visible")

    def visit_after(change):
        ana.page.wait_for_load_state("networkidle")
        phone = Phone(site.receiver)
        ana.page.evaluate(f"(next) => {{ localStorage.next = next; {change} }}", as_json(phone))
        ana.go("/settings/push/")
        return phone

    gone = "localStorage.removeItem('held')"
    for change in (gone, "localStorage.held = next", "localStorage.key64 = btoa('another site')"):
        phone = visit_after(change)
        ana.until(lambda phone=phone: devices(ana) == [phone.subscription["endpoint"]])
        expect(says).to_have_text("Notifications are on for this device.")

    visit_after(f"{gone}; localStorage.next = 'fails'")
    expect(says).to_contain_text("could not reach")
    expect(ana("#ways")).not_to_contain_text("By a notification")
    expect(ana.go(scene.waiting("Ana"))("#warning-line a:visible")).to_have_count(1)
    visit_after("")
    expect(ana("#ways")).to_contain_text("By a notification on one device.")

    ana.follow(ana.go("/settings/push/")("[name=remove]"))
    with ana.page.expect_response("**/check/"):
        visit_after(gone)
    ana.page.wait_for_load_state("networkidle")
    expect(says).to_have_text("Notifications have stopped on this device.")
    assert (devices(ana), ana.page.evaluate("localStorage.held")) == ([], None)


def test_a_browser_that_now_blocks_notifications_stops_counting(visit, site):
    subscribing_as(ana := visit("Ana"), Phone(site.receiver))
    ana.follow(ana.go("/settings/push/")("#push-on"))
    ana.page.add_init_script("Object.defineProperty(Notification, 'permission', { value: 'denied' })")
    expect(ana.go("/settings/push/")("#ways")).not_to_contain_text("By a notification")
    assert devices(ana) == []


def test_the_service_worker_renews_it_with_no_page_open_and_closes_the_old_notification(visit, site):
    subscribing_as(ana := visit("Ana"), Phone(site.receiver))
    ana.follow(ana.go("/settings/push/")("#push-on"))
    [worker], phone = ana.until(lambda: ana.context.service_workers), Phone(site.receiver)
    ana.page.wait_for_load_state("networkidle")
    ana.page.goto("about:blank")
    assert worker.evaluate(IN_WORKER, ["pushsubscriptionchange", as_json(phone)]) == ["subscribe"]
    assert devices(ana) == [phone.subscription["endpoint"]]
    assert worker.evaluate(IN_WORKER, ["push", '{"tag": "b"}']) == ["close b", "show b"]

    ana.page.add_init_script("delete window.PushManager")  # only the worker acts
    ana.follow(ana.go("/settings/push/")("[name=remove]"))
    assert worker.evaluate(IN_WORKER, ["pushsubscriptionchange", as_json(Phone(site.receiver))]) == []
    assert devices(ana) == []


def test_a_declined_offer_is_not_made_again(visit, scene):
    game, ana = scene.arranged(HANDS), visit("Ana", permissions=["notifications"])
    ana.watch(game).card("red-1").click()
    ana("#no-push").click()
    expect(ana("#push-offer")).to_be_hidden()
    expect(ana.watch(game)("#push-offer")).to_be_hidden()
    scene.prefer("Ana", mail_mode="none")
    for path in (scene.waiting("Ana"), "/games/"):
        expect(ana.go(path)("#not-told")).to_be_attached()
        expect(ana("#not-told:visible, #push-offer:visible")).to_have_count(0)


def test_the_offer_stands_in_place_of_the_warning_where_the_browser_can(visit, scene):
    room, ana = scene.waiting("Ana"), visit("Ana", permissions=["notifications"])
    scene.prefer("Ana", mail_mode="none")
    expect(ana.watch(room)("#push-offer")).to_be_visible()
    assert ana("#reach").inner_text().split() == ["Notify", "me", "of", "my", "turn", "No,", "thanks"]
    ana.page.add_init_script(NO_PUSH)
    expect(ana.watch(room)("#push-offer")).to_be_hidden()
    ana.follow(ana("#not-told"))
    expect(ana("[data-if-push]:visible")).to_contain_text("This browser cannot show notifications")
    ana.watch(room)("#no-telling").click()
    expect(ana("#not-told")).to_be_hidden()


@pytest.mark.parametrize(
    ("script", "options", "words"),
    [
        (NO_PUSH, {"user_agent": IPHONE, **PHONE}, "Add to Home Screen"),
        (NO_PUSH, {}, "This browser cannot show notifications"),
        ("Object.defineProperty(window, 'isSecureContext', { value: false })", {}, "begins with https"),
        ("Object.defineProperty(Notification, 'permission', { value: 'denied' })", {}, "blocks notifications"),
    ],
    ids=["iPhone", "chat app", "plain http", "blocked"],
)
def test_a_browser_that_cannot_is_told_why(visit, script, options, words):
    ana = visit("Ana", **options)
    ana.page.add_init_script(script)
    expect(ana.go("/settings/push/")("[data-if-push]:visible")).to_contain_text(words)


def test_a_subscription_that_fails_says_so_and_can_be_tried_again(visit):
    ana = visit("Ana", permissions=["notifications"])
    ana.page.add_init_script("PushManager.prototype.subscribe = () => Promise.reject(new Error())")
    ana.go("/settings/push/")("#push-on").click()
    expect(ana("[data-if-push]:visible")).to_contain_text(["could not reach", "Notify me"])


def test_remind_them_opens_the_share_sheet_where_there_is_one(visit, scene, site):
    game, ana = scene.dealt("Rui", "Ana"), visit("Ana")
    ana.page.add_init_script("navigator.share = async (what) => { window.shared = what; }")
    ana.go(game)("#remind").click()
    assert ana.page.evaluate("shared") == {"text": f"Rui, it is your turn at UNO: {site.url}{game}"}
