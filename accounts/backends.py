from typing import Any

from allauth.account.auth_backends import AuthenticationBackend
from django.contrib.auth.base_user import AbstractBaseUser
from django.http import HttpRequest

from .models import User


class NameOrAddressBackend(AuthenticationBackend):
    """Finds a name in any case and with or without accents, which SQLite's own comparison cannot."""

    def authenticate(self, request: HttpRequest | None, **credentials: Any) -> AbstractBaseUser | None:  # type: ignore[override]
        if user := User.named(credentials.get("username") or ""):
            credentials["username"] = user.username
        return super().authenticate(request, **credentials)
