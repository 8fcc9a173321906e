"""A player at a real server, with no browser: forms over HTTP, and the socket."""

import json
import re

import httpx
from bs4 import BeautifulSoup
from websockets.sync.client import connect

PASSWORD = "correct-horse-9"
_TLS = httpx.create_ssl_context(trust_env=False)  # slow to make, so made once


def soup(html):
    return BeautifulSoup(html, "html.parser")


def next_move(html):
    """The form fields of a legal move on this table, or None if it is not the reader's turn."""
    table = soup(html).select_one("#table")
    button = table.select_one("#hand [name=move], #move .choice [name=move]") or table.select_one("#draw, #pass")
    return button and {"version": table["data-version"], "move": button["value"], "uno": "on"}


def link_in(mail, part):
    return re.search(rf"https?://\S+{re.escape(part)}\S*", mail.get_body("plain").get_content())[0]


class Remote:
    def __init__(self, url, name):
        self.url, self.name, self.address = url, name, f"{name.lower()}@example.org"
        self.http = httpx.Client(base_url=url, timeout=30, trust_env=False, verify=_TLS)

    def get(self, path, **options):
        return self.http.get(path, **options)

    def post(self, path, **fields):
        return self.http.post(path, data=self._with_token(fields))

    def tap(self, path, **fields):
        """Post as a page's script does."""
        return self.http.post(path, data=self._with_token(fields), headers={"X-Live": "look"})

    def _with_token(self, fields):
        if not self.cookie("csrftoken"):
            self.get("/accounts/login/")
        return fields | {"csrfmiddlewaretoken": self.cookie("csrftoken")}

    def cookie(self, kind):
        return next((value for name, value in self.http.cookies.items() if name.endswith(f"_{kind}")), None)

    def sign_up(self):
        fields = {"username": self.name, "email": self.address, "password1": PASSWORD, "password2": PASSWORD}
        assert self.post("/accounts/signup/", **fields).status_code == 302
        return self

    def log_in(self):
        assert self.post("/accounts/login/", login=self.name, password=PASSWORD).status_code == 302
        return self

    def start_game(self, *others, turn_seconds=86400, **fields):
        """The path of a new game, which the others have joined by its link."""
        fields = {"seats": 1 + len(others), "turn_seconds": turn_seconds, **fields}
        path = self.post("/games/new/", **fields).headers["Location"]
        link = httpx.URL(soup(self.get(path).text).select_one("#link")["value"]).path if others else None
        for other in others:
            assert other.post(link).headers["Location"] == path
        return path

    def socket(self, path, **options):
        """``path`` is the page's: /games/<id>/, /games/ or /lobby/."""
        cookies = "; ".join(f"{name}={value}" for name, value in self.http.cookies.items())
        options = {"origin": self.url, "additional_headers": {"Cookie": cookies}, "proxy": None, **options}
        return connect(f"ws{self.url.removeprefix('http')}/ws{path}", **options)


def update_on(socket, wanted=lambda message: "html" in message):
    """The next message on a socket that is ``wanted``."""
    while not wanted(message := json.loads(socket.recv(40))):
        pass
    return message


def heartbeat(socket, stamp=None, visible=True):
    socket.send(json.dumps({"stamp": stamp, "visible": visible}))


def update_to(socket, version):
    """The table, once it has reached this version."""
    return soup(update_on(socket, lambda message: message.get("version", -1) >= version)["html"])
