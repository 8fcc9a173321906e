"""Logging in at a mail server that wants TLS and a password."""

import ssl
from urllib.parse import quote

import pytest
from aiosmtpd.controller import Controller
from aiosmtpd.smtp import AuthResult

from tests.support.services import Mailbox
from tests.support.tls import certificate


class OrdinaryMailbox(Mailbox):
    """Takes mail only over TLS and after a login."""

    def __init__(self, folder, scheme, mechanism, user, password):
        self.public, private = certificate(folder)
        self.tls = ssl.create_default_context(ssl.Purpose.CLIENT_AUTH)
        self.tls.load_cert_chain(self.public, private)
        self.scheme, self.mechanism, self.login = scheme, mechanism, (user.encode(), password.encode())
        super().__init__()

    def start(self):
        def log_in(server, session, envelope, mechanism, given):
            return AuthResult(success=tuple(given) == self.login, handled=False)

        demands = {"auth_required": True, "authenticator": log_in}
        demands["auth_exclude_mechanism"] = {"PLAIN", "LOGIN"} - {self.mechanism}
        if self.scheme == "smtp+tls":
            demands |= {"tls_context": self.tls, "require_starttls": True}
        else:
            demands |= {"ssl_context": self.tls, "auth_require_tls": False}  # aiosmtpd counts only STARTTLS
        self.controller = Controller(self, hostname="127.0.0.1", port=self.port, ready_timeout=30, **demands)
        self.controller.start()

    def settings(self, user, password):
        url = f"{self.scheme}://{quote(user)}:{quote(password, safe='+')}@127.0.0.1:{self.port}"
        return {"EMAIL_URL": url, "SSL_CERT_FILE": str(self.public)}


@pytest.mark.filterwarnings("ignore:Requiring AUTH while not requiring TLS")
@pytest.mark.parametrize(
    ("scheme", "mechanism", "user", "password", "sender"),
    [
        ("smtp+tls", "PLAIN", "uno@example.org", "p@ss/w:rd+1", "uno@example.org"),
        ("smtp+tls", "PLAIN", "uno@example.org", "coração", "uno@example.org"),
        ("smtp+ssl", "LOGIN", "joão", "пароль", "unosite@127.0.0.1"),
    ],
)
def test_mail_goes_through_an_ordinary_mailbox(new_site, tmp_path, request, scheme, mechanism, user, password, sender):
    box = OrdinaryMailbox(tmp_path, scheme, mechanism, user, password)
    request.addfinalizer(box.stop)
    new_site(**box.settings(user, password)).command("sendtestemail", "ana@example.org")
    refused = new_site(**box.settings(user, password + "ç")).command("sendtestemail", "rui@example.org", check=False)
    assert "SMTPAuthenticationError" in refused.stderr
    assert [(mail["From"], mail["To"]) for mail in box.messages] == [(f"unosite <{sender}>", "ana@example.org")]
