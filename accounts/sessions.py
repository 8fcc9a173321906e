"""Sessions. They are Django's, in the database, but read without the ORM, because every request reads one."""

from collections.abc import Iterable, Sequence
from typing import Any, NamedTuple

from django.conf import settings
from django.contrib import auth
from django.contrib.sessions.backends import db
from django.contrib.sessions.models import Session
from django.http import HttpRequest
from django.utils import timezone
from django.utils.crypto import constant_time_compare

from . import fixed_sql
from .models import User

_LOGGED_IN_AT = "logged_in_at"
_FRESH_SECONDS = 5 * 60


def _unexpired(keys: Iterable[str]) -> list[Session]:
    # PostgreSQL cannot even look for a NUL.
    sessions, now = fixed_sql.find_all(Session, {key for key in keys if key.isalnum()}), timezone.now()
    return [session for session in sessions if session.expire_date > now]


class SessionStore(db.SessionStore):
    def _get_session_from_db(self) -> Session | None:
        for session in _unexpired([self.session_key or ""]):
            return session
        self._session_key = None
        return None


class Login(NamedTuple):
    """Who a session says that it is."""

    user_id: int
    proof: str  # of the password that it was made with

    def is_of(self, user: User) -> bool:
        """Whether Django would let it in as this person."""
        return (
            user.pk == self.user_id
            and user.is_active
            and constant_time_compare(self.proof, user.get_session_auth_hash())
        )


def logins(session_keys: Iterable[str]) -> dict[str, Login]:
    """The logins that these cookies claim, for a caller that has no request."""
    found, decode = {}, SessionStore().decode
    for session in _unexpired(session_keys):
        data = decode(session.session_data)
        if data.get(auth.BACKEND_SESSION_KEY) in settings.AUTHENTICATION_BACKENDS:
            found[session.pk] = Login(int(data[auth.SESSION_KEY]), data.get(auth.HASH_SESSION_KEY, ""))
    return found


def users_of(session_keys: Sequence[str]) -> list[User | None]:
    """Who is logged in with each of these cookies."""
    claimed = logins(session_keys)
    people = {user.pk: user for user in fixed_sql.find_all(User, {login.user_id for login in claimed.values()})}
    valid = {key: user for key, login in claimed.items() if (user := people.get(login.user_id)) and login.is_of(user)}
    return [valid.get(key) for key in session_keys]


def note_login(request: HttpRequest, **_: Any) -> None:
    request.session[_LOGGED_IN_AT] = timezone.now().timestamp()


def note_no_proof(request: HttpRequest) -> None:
    """Keep a login that took no password from counting as one that has just been proved."""
    del request.session[_LOGGED_IN_AT]


def just_logged_in(request: HttpRequest) -> bool:
    return bool(timezone.now().timestamp() - request.session.get(_LOGGED_IN_AT, 0) < _FRESH_SECONDS)


def viewer(request: HttpRequest) -> User | None:
    return request.user if request.user.is_authenticated else None


def logged_in(request: HttpRequest) -> User:
    """The person behind a request to a `login_required` view."""
    assert request.user.is_authenticated
    return request.user
