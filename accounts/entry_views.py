"""allauth's views, where the site's ways in differ."""

from datetime import timedelta
from functools import wraps
from typing import Any

from allauth.account import views as allauth_views
from allauth.account.utils import perform_login
from django.core.exceptions import ValidationError
from django.db import IntegrityError
from django.http import HttpRequest, HttpResponse, HttpResponseBase
from django.urls import reverse
from django.utils import timezone
from django.utils.translation import gettext as _

from .entry_forms import ResetPasswordForm
from .links import next_page, way_back
from .models import User
from .once import View
from .typed import address


def starting_over(view: View) -> View:
    """allauth would lead back to its page for typing a code for as long as one is awaited."""

    @wraps(view)
    def wrapped(request: HttpRequest) -> HttpResponseBase:
        request.session.pop("account_login", None)
        return view(request)

    return wrapped


class SignupView(allauth_views.SignupView):
    def form_valid(self, form: Any) -> HttpResponse:
        # Another request may take the address or the name after the form has checked them.
        try:
            return super().form_valid(form)
        except ValidationError as taken:
            form.add_error("email", taken)
        except IntegrityError:
            form.add_error("username", _("That name was taken a moment ago. If that was you, log in."))
        return self.form_invalid(form)

    def form_invalid(self, form: Any) -> HttpResponse:
        # A second tap loses the first one's reply, and with it the login.
        typed = {name: form.data.get(name, "").replace("\0", "") for name in ("username", "email", "password1")}
        user = User.named(typed["username"])
        just_made = user and timezone.now() - user.date_joined < timedelta(minutes=1)
        if user and just_made and user.email == address(typed["email"]) and user.check_password(typed["password1"]):
            response: HttpResponse = perform_login(self.request, user, redirect_url=next_page(self.request))
        else:
            response = super().form_invalid(form)
        return response


class PasswordResetView(allauth_views.PasswordResetView):
    def get_form_class(self) -> type[ResetPasswordForm]:
        return ResetPasswordForm

    def get_success_url(self) -> str:
        # `next` is for after the reset, and travels in the mailed link.
        return reverse("account_reset_password_done") + way_back(self.request)
