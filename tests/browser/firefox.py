"""Firefox, driven over WebDriver BiDi. Playwright can drive only a build of its own."""

import json
import os
from contextlib import contextmanager
from itertools import count

from websockets.sync.client import connect

from tests.support.processes import Process, find, free_port, wait_for


def _write_profile(folder):
    """Loopback is never proxied. All else goes to a port where nothing listens, and no name is looked up."""
    nowhere = free_port()
    preferences = {
        "network.proxy.type": 1,
        "network.proxy.http": "127.0.0.1",
        "network.proxy.http_port": nowhere,
        "network.proxy.ssl": "127.0.0.1",
        "network.proxy.ssl_port": nowhere,
        "network.proxy.failover_direct": False,
        "network.proxy.allow_bypass": False,
        "network.dns.disabled": True,
        "network.trr.mode": 5,
        "network.captive-portal-service.enabled": False,
        "network.connectivity-service.enabled": False,
        "intl.accept_languages": "en-GB",
    }
    lines = (f"user_pref({json.dumps(name)}, {json.dumps(value)});\n" for name, value in preferences.items())
    (folder / "user.js").write_text("".join(lines))


@contextmanager
def running_firefox(folder):
    _write_profile(folder)
    port = free_port()
    command = [find("firefox-esr"), "--headless", "--no-remote", "--profile", folder, "--remote-debugging-port", port]
    process = Process(command, folder / "firefox.log", port, env=os.environ | {"HOME": str(folder)})
    try:
        wait_for(lambda: "WebDriver BiDi listening" in process.output(), "Firefox")
        with connect(f"ws://127.0.0.1:{port}/session", proxy=None, open_timeout=60) as socket:
            yield Firefox(socket)
    finally:
        process.kill()


class Firefox:
    def __init__(self, socket):
        self.socket, self.ids, self.errors = socket, count(), []
        self.ask("session.new", capabilities={})
        self.ask("session.subscribe", events=["log.entryAdded"])
        self.tab = self.ask("browsingContext.getTree")["contexts"][0]["context"]

    def ask(self, method, **params):
        number = next(self.ids)
        self.socket.send(json.dumps({"id": number, "method": method, "params": params}))
        while (message := json.loads(self.socket.recv(60))).get("id") != number:
            if message["params"]["level"] == "error":
                self.errors.append(message["params"]["text"])
        assert message["type"] == "success", message
        return message["result"]

    def set_cookie(self, name, value):
        cookie = {"name": name, "value": {"type": "string", "value": value}, "domain": "127.0.0.1"}
        self.ask("storage.setCookie", cookie=cookie)

    def go(self, url):
        self.ask("browsingContext.navigate", context=self.tab, url=url, wait="complete")

    def evaluate(self, expression):
        answer = self.ask("script.evaluate", expression=expression, target={"context": self.tab}, awaitPromise=False)
        assert answer["type"] == "success", answer
        return answer["result"]

    def text(self, selector):
        return self.evaluate(f"document.querySelector({json.dumps(selector)}).textContent.trim()")["value"]

    def click(self, selector):
        """With the pointer, so that it fails on what is hidden or covered."""
        element = {"sharedId": self.evaluate(f"document.querySelector({json.dumps(selector)})")["sharedId"]}
        steps = [
            {"type": "pointerMove", "x": 0, "y": 0, "origin": {"type": "element", "element": element}},
            {"type": "pointerDown", "button": 0},
            {"type": "pointerUp", "button": 0},
        ]
        mouse = {"type": "pointer", "id": "mouse", "actions": steps}
        self.ask("input.performActions", context=self.tab, actions=[mouse])
