"""Where the site's ways differ from allauth's."""

from typing import Any

from allauth.account.adapter import DefaultAccountAdapter
from django.conf import settings
from django.core.exceptions import ImproperlyConfigured
from django.http import HttpRequest, HttpResponse
from django.utils.translation import get_language

from accounts import typed
from accounts.links import is_our_path, site_link, way_back
from accounts.localize import reading_as
from accounts.mail import letters
from accounts.models import User
from accounts.names import name_key, validate_name

from . import addresses, cookies, guests

_INVITED_SECONDS = 3600
# The page already shows who is logged in, and a banner would move the table off a phone's screen. The last would say
# that a code was sent even to an address that has no account.
_QUIET = [f"account/messages/{name}.txt" for name in ("logged_in", "logged_out", "login_code_sent")]


def admit(response: HttpResponse) -> None:
    """Let this visitor sign up on a site that is closed to all but the invited.

    By a cookie and not a session, so that a chat app's fetch of an invitation stores nothing.
    """
    cookies.write(response, "invited", "yes", _INVITED_SECONDS)


class Adapter(DefaultAccountAdapter):
    def is_open_for_signup(self, request: HttpRequest) -> bool:
        invited = cookies.read(request, "invited", _INVITED_SECONDS)
        guest = guests.arriving(request) if request.method == "POST" else getattr(request, "guest", None)
        return settings.UNO_SIGNUP == "open" or bool(invited or guest)

    def clean_username(self, username: str, shallow: bool = False) -> str:
        username = typed.name(username)
        validate_name(username)
        if not shallow:
            User().need_free_name(username)
        return username

    def is_safe_url(self, url: str) -> bool:
        # Only a path: allauth would also go to any port of localhost, and fails on an address it cannot parse.
        return is_our_path(url)

    def get_client_ip(self, request: HttpRequest) -> str:
        try:
            return super().get_client_ip(request)
        except ImproperlyConfigured:  # the request went round a proxy, so its header proves nothing
            return str(request.META["REMOTE_ADDR"])

    def _get_login_attempts_cache_key(self, request: HttpRequest, **credentials: Any) -> str:
        # Every spelling of a name or an address shares one count of failures, whichever Host it came through.
        return name_key(credentials.get("email") or credentials.get("username") or "").rstrip(".")

    def set_password(self, user: Any, password: str) -> None:
        super().set_password(user, password)
        user.letters.filter(key="reset").delete()
        addresses.cancel_change(user)  # it may have been asked for by whoever knew the old password

    def get_reset_password_from_key_url(self, key: str) -> str:
        return site_link("account_reset_password_from_key", *key.split("-", 1))

    def send_password_reset_mail(self, user: Any, email: str, context: dict[str, Any]) -> None:
        with reading_as(user, get_language()):
            letters.reset_password(user, email, context["password_reset_url"] + way_back(context["request"]))

    def send_mail(self, template_prefix: str, email: str, context: dict[str, Any]) -> None:
        # The site's settings turn off allauth's other mail, or send it from a method above.
        assert template_prefix == "account/email/login_code"
        user = addresses.owner_for_code(context["request"], email)
        assert user is not None
        with reading_as(user, get_language()):
            letters.login_code(user, context["code"])

    def add_message(
        self, request: HttpRequest, level: int, message_template: Any = None, *args: Any, **kwargs: Any
    ) -> None:
        if message_template not in _QUIET:
            super().add_message(request, level, message_template, *args, **kwargs)
