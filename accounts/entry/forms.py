"""allauth's forms, in the site's words."""

from typing import Any

from allauth.account import forms as allauth_forms
from allauth.core import context, ratelimit
from django import forms
from django.http import HttpRequest
from django.utils.translation import get_language, gettext as _, gettext_lazy

from accounts import typed
from accounts.forms import AddressField
from accounts.localize import reported_zone

from . import addresses

_PASSWORD_HELP = gettext_lazy("At least 8 characters, and not a common one.")


class LoginForm(allauth_forms.LoginForm):
    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.fields["login"].label = _("Username or address")
        self.fields["login"].widget.attrs["autocapitalize"] = "none"
        self.fields["password"].help_text = ""  # the page has its own link for a forgotten one

    def clean_login(self) -> str:
        return typed.name_or_address(self.cleaned_data["login"])


class ResetPasswordForm(allauth_forms.ResetPasswordForm):
    email = AddressField()  # type: ignore[assignment]

    def clean_email(self) -> str:
        address: str = self.cleaned_data["email"]
        self.users = addresses.active_owners(context.request, address)
        return address


class RequestLoginCodeForm(allauth_forms.RequestLoginCodeForm):
    email = AddressField()  # type: ignore[assignment]

    def clean_email(self) -> str:
        address: str = self.cleaned_data["email"]
        if not ratelimit.consume(context.request, action="request_login_code", key=address):
            raise forms.ValidationError(_("Too many codes were asked for. Wait a few minutes, then try again."))
        self._user = addresses.owner_for_code(context.request, address)
        return address


class ChangePasswordForm(allauth_forms.ChangePasswordForm):
    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.fields["oldpassword"].help_text = ""
        self.fields["password1"].help_text = _PASSWORD_HELP


class SignupForm(allauth_forms.SignupForm):
    # The browser fills this in.
    time_zone = forms.CharField(required=False, widget=forms.HiddenInput(attrs={"data-detect-zone": True}))

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.fields["username"].widget.attrs["autocapitalize"] = "none"
        self.fields["username"].help_text = _("Other players will see it.")
        self.fields["email"] = AddressField(help_text=_("For turn reminders. Nobody else sees it."))
        self.fields["password1"].help_text = _PASSWORD_HELP
        self.order_fields(["username", "email"])

    def validate_unique_email(self, value: str) -> str:
        return value  # a refusal would tell that it has an account, so only its mailbox is told

    def custom_signup(self, request: HttpRequest, user: Any) -> None:
        user.language = get_language()
        user.time_zone = reported_zone(self.cleaned_data["time_zone"]) or user.time_zone
        user.save()
