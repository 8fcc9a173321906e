"""allauth's forms, in the site's words."""

from typing import Any

from allauth.account import forms as allauth_forms
from allauth.core.exceptions import ImmediateHttpResponse
from django import forms
from django.contrib import messages
from django.db import IntegrityError, transaction
from django.http import HttpRequest
from django.shortcuts import redirect
from django.utils.translation import get_language, gettext as _

from .adapter import INVITED_UNTIL
from .names import MAX_LENGTH
from .reading import time_zones


def _password_help() -> str:
    return _("At least 8 characters, and not a common one.")


class LoginForm(allauth_forms.LoginForm):
    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.fields["login"].label = _("Username or address")
        self.fields["login"].widget.attrs["autocapitalize"] = "none"
        self.fields["password"].help_text = ""  # the page has its own link for a forgotten one


class ChangePasswordForm(allauth_forms.ChangePasswordForm):
    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.fields["oldpassword"].help_text = ""
        self.fields["password1"].help_text = _password_help()


class SignupForm(allauth_forms.SignupForm):
    # The browser fills this in.
    time_zone = forms.CharField(required=False, widget=forms.HiddenInput(attrs={"data-detect-zone": True}))

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.fields["username"].widget.attrs |= {"maxlength": MAX_LENGTH, "autocapitalize": "none"}
        self.fields["username"].help_text = _("Other players will see it.")
        self.fields["email"].help_text = _("For turn reminders. Nobody else sees it.")
        self.fields["password1"].help_text = _password_help()
        self.order_fields(["username", "email"])

    def save(self, request: HttpRequest) -> Any:
        try:
            with transaction.atomic():
                return super().save(request)
        except IntegrityError:
            # A double click, or two people asking for one name at the same moment.
            messages.error(request, _("That name was taken a moment ago. If that was you, log in."))
            raise ImmediateHttpResponse(redirect(request.get_full_path())) from None

    def custom_signup(self, request: HttpRequest, user: Any) -> None:
        request.session.pop(INVITED_UNTIL, None)
        user.language = get_language()
        if self.cleaned_data["time_zone"] in time_zones():
            user.time_zone = self.cleaned_data["time_zone"]
        user.save()
