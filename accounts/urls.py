from allauth.account.urls import urlpatterns as allauth_routes
from django.urls import include, path, re_path

from . import address_views, entry_views, views
from .once import once

# allauth also routes ways in that this site does not offer, and an upgrade may add more.
_AS_THEY_ARE = {
    "account_login", "account_logout", "account_inactive", "account_change_password", "account_set_password",
    "account_reset_password_done", "account_reset_password_from_key", "account_reset_password_from_key_done",
}  # fmt: skip

_accounts = [
    path("signup/", entry_views.SignupView.as_view(), name="account_signup"),
    path("email/", address_views.address, name="account_email"),
    re_path(r"^confirm-email/(?P<key>[-:\w]+)/$", address_views.confirm, name="account_confirm_email"),
    path("password/reset/", once(entry_views.PasswordResetView.as_view()), name="account_reset_password"),
    *(route for route in allauth_routes if route.name in _AS_THEY_ARE),
]

urlpatterns = [
    path("accounts/", include(_accounts)),
    path("language/", views.language, name="language"),
    # Short, because a long List-Unsubscribe header gets folded and then ignored.
    path("u/<slug:token>", views.unsubscribe, name="unsubscribe"),
]
