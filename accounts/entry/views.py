"""allauth's views, where the site's ways in differ."""

from datetime import timedelta
from functools import wraps
from typing import Any, cast

from allauth.account import views as allauth_views
from allauth.account.utils import perform_login
from django.contrib import messages
from django.db import IntegrityError
from django.http import HttpRequest, HttpResponse, HttpResponseBase
from django.shortcuts import redirect, render
from django.urls import reverse
from django.utils import timezone
from django.utils.translation import gettext as _

from accounts.links import next_page, way_back
from accounts.models import User
from accounts.once import View
from accounts.sessions import viewer
from accounts.typed import address

from . import addresses, cookies
from .address_views import send_link

_AWAITED_CODE = "account_login"  # allauth's key in the session


def beside_a_code(view: View) -> View:
    """Let another way in be opened while a code is awaited. allauth would refuse that, or forget the code."""

    @wraps(view)
    def wrapped(request: HttpRequest) -> HttpResponseBase:
        awaited = request.session.pop(_AWAITED_CODE, None)
        vars(request)["awaits_code"] = bool(awaited)
        response = view(request)
        if awaited and not viewer(request):
            request.session.setdefault(_AWAITED_CODE, awaited)
        return response

    return wrapped


class SignupView(allauth_views.SignupView):
    def form_valid(self, form: Any) -> HttpResponse:
        # Another request may take the name after the form has checked them.
        try:
            response = super().form_valid(form)
        except IntegrityError:
            form.add_error("username", _("That name was taken a moment ago. If that was you, log in."))
            return self.form_invalid(form)
        send_link(self.request, form.cleaned_data["email"])
        return response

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
    def get_initial(self) -> dict[str, Any]:
        return {"email": user.address} if (user := viewer(self.request)) else {}

    def get_success_url(self) -> str:
        # `next` is for after the reset, and travels in the mailed link.
        return reverse("account_reset_password_done") + way_back(self.request)


def _not_in_this_browser(request: HttpRequest) -> HttpResponse:
    return render(request, "account/never_confirmed.html", status=403)


class NewPasswordView(allauth_views.PasswordResetFromKeyView):
    def get(self, request: HttpRequest, *args: Any, **kwargs: Any) -> HttpResponse:
        if not addresses.opens_by_mail(request, self.reset_user):
            return _not_in_this_browser(request)
        response: HttpResponse = super().get(request, *args, **kwargs)
        return response

    def form_valid(self, form: Any) -> HttpResponse:
        if not addresses.opens_by_mail(self.request, self.reset_user):
            return _not_in_this_browser(self.request)
        if not self.reset_user.address_confirmed():
            addresses.confirm(self.reset_user, self.reset_user.email)
        return super().form_valid(form)


class CodeView(allauth_views.ConfirmLoginCodeView):
    def dispatch(self, request: HttpRequest, *args: Any, **kwargs: Any) -> HttpResponseBase:
        self.awaited = False
        response = super().dispatch(request, *args, **kwargs)
        if self.awaited or viewer(request):
            return response
        return self.ask_again()

    def get_form(self, form_class: Any = None) -> Any:
        self.awaited = True
        return super().get_form(form_class)

    def form_valid(self, form: Any) -> HttpResponse:
        user = cast(User, self._process.user)
        # The account may have given up the address since the code was sent.
        if user not in addresses.active_owners(self.request, self._process.state["email"]):
            return self.ask_again()
        if not addresses.opens_by_mail(self.request, user):
            return _not_in_this_browser(self.request)
        if not user.address_confirmed():
            addresses.confirm(user, user.email)
            if not cookies.has_been(self.request, user):  # somebody else may have signed up with this address
                user.set_unusable_password()
                user.save(update_fields=["password"])
                messages.info(self.request, _("The old password has ended. Choose a new one in Settings."))
        return super().form_valid(form)

    def ask_again(self) -> HttpResponse:
        messages.error(
            self.request, _("That code has expired, or was asked for in another browser. Ask for a new one.")
        )
        return redirect(reverse("account_request_login_code") + way_back(self.request))
