from allauth.account.urls import urlpatterns as allauth_routes
from django.urls import include, path

from . import views

# allauth also routes ways in that this site does not offer, and an upgrade may add more.
_OFFERED = {
    "account_signup", "account_login", "account_logout", "account_inactive", "account_email", "account_confirm_email",
    "account_change_password", "account_set_password", "account_reset_password", "account_reset_password_done",
    "account_reset_password_from_key", "account_reset_password_from_key_done",
}  # fmt: skip

urlpatterns = [
    path("accounts/", include([route for route in allauth_routes if route.name in _OFFERED])),
    path("language/", views.language, name="language"),
    # Short, because a long List-Unsubscribe header gets folded and then ignored.
    path("u/<slug:token>", views.unsubscribe, name="unsubscribe"),
]
