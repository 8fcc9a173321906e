"""The settings for notifications: a person's devices, and their webhook."""

from datetime import timedelta
from pathlib import Path
from typing import Any

from allauth.decorators import rate_limit
from django.conf import settings
from django.contrib import messages
from django.contrib.auth.decorators import login_required
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.middleware.csrf import get_token
from django.shortcuts import redirect, render
from django.utils import timezone
from django.utils.translation import gettext as _
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_safe

from accounts.entry import devices
from accounts.entry.devices import this_device
from accounts.links import next_page
from accounts.once import once
from accounts.sessions import logged_in
from accounts.views import page_or_post
from games.forms.moves import whole_number
from games.notify import destinations, reach
from games.notify.transports import by_push
from games.services.refusals import Refused

_WATCHING_A_TEST = timedelta(minutes=5)


@login_required
@page_or_post
@rate_limit(action="destinations")  # type: ignore[untyped-decorator]
@once
def push(request: HttpRequest) -> HttpResponse:
    refusal = None
    if request.method == "POST":
        try:
            return _add_device(request) if request.POST.keys().isdisjoint(("test", "remove")) else _at_device(request)
        except Refused as refused:
            refusal = refused
    context = {"devices": destinations.devices(logged_in(request)), "this_device": devices.this_device(request)}
    return _page(request, "notify/devices.html", context, refusal)


@login_required
@never_cache
@page_or_post
def check_push(request: HttpRequest) -> HttpResponse:
    """Update this browser's device from the subscription that its script reports.

    A GET gives the service worker what a page would hold.
    """
    user, device = logged_in(request), devices.this_device(request)
    if request.method != "POST":
        wanted = user.destinations.filter(device=device).exists()
        return JsonResponse({"key": by_push.site_key().public, "token": get_token(request)} if wanted else {})
    endpoint, p256dh, auth = _subscription(request)
    standing = destinations.check_device(user, device, endpoint, p256dh, auth)
    response = JsonResponse({"device": standing})
    if standing in (destinations.Standing.ON, destinations.Standing.FAILING):
        devices.remember(response, destinations.device_name(endpoint))
    return response


def _subscription(request: HttpRequest) -> list[str]:
    return [request.POST.get(name, "") for name in ("endpoint", "p256dh", "auth")]


def _add_device(request: HttpRequest) -> HttpResponse:
    endpoint, p256dh, auth = _subscription(request)
    label, old = devices.label(request), devices.this_device(request) if "here" in request.POST else ""
    device = destinations.add_device(logged_in(request), endpoint, p256dh, auth, label, replaces=old)
    # The browser has given up the subscription that it had for anybody else.
    if sharer := destinations.forget_device(devices.this_device(request), unless_of=[logged_in(request)]):
        ended = _("A device notifies one person, so %(name)s is no longer notified here.")
        messages.warning(request, ended % {"name": sharer.known_as})
    messages.success(request, _("Notifications are on for this device."))
    response = redirect(next_page(request) or "push")
    devices.remember(response, device)
    return response


def _at_device(request: HttpRequest) -> HttpResponse:
    number = whole_number(request.POST.get("remove") or request.POST.get("test"))
    device = destinations.devices(logged_in(request)).filter(pk=number or 0).first()
    if device is None:
        messages.info(request, _("That device is no longer in the list."))
    elif "remove" in request.POST:
        destinations.remove(device)
        messages.success(request, _("That device gets no more notifications."))
    else:
        destinations.send_test(device)
    return redirect("push")


@login_required
@page_or_post
@rate_limit(action="destinations")  # type: ignore[untyped-decorator]
@once
def webhook(request: HttpRequest) -> HttpResponse:
    user, refusal, url = logged_in(request), None, request.POST.get("url", "").strip()
    stored = destinations.webhook(user)
    if request.method == "POST":
        try:
            if "test" not in request.POST:
                destinations.set_webhook(user, url)
                messages.success(request, _("The webhook is saved.") if url else _("You now have no webhook."))
            elif stored:
                destinations.send_test(stored)
            return redirect("webhook")
        except Refused as refused:
            refusal = refused
    context = {"webhook": stored, "url": url if refusal or not stored else stored.url}
    return _page(request, "notify/webhook.html", context, refusal)


def _page(request: HttpRequest, template: str, context: dict[str, Any], refusal: Refused | None) -> HttpResponse:
    tests = logged_in(request).deliveries.filter(notice=None, attempts=0, due_at__isnull=False)
    testing = list(tests.filter(created_at__gt=timezone.now() - _WATCHING_A_TEST).values_list("destination", flat=True))
    context |= {"reach": reach_of(request), "testing": testing, "refusal": refusal}
    return render(request, template, context, status=refusal.status if refusal else 200)


def reach_of(request: HttpRequest) -> reach.Reach:
    return reach.of(logged_in(request), this_device(request))


def say_if_silenced(request: HttpRequest, removed: int) -> None:
    """Warn the person if a new password or personal link has removed any devices or webhook."""
    if removed:
        words = _("Your devices and webhook get no more notifications. Turn yours on again in Settings.")
        messages.warning(request, words)


@require_safe
def service_worker(request: HttpRequest) -> HttpResponse:
    """Serve the service worker at a fixed address: a subscription is tied to its folder, and static files move."""
    script = Path(settings.STATICFILES_DIRS[0], "js", "notify", "service-worker.js").read_bytes()
    return HttpResponse(script, "text/javascript; charset=utf-8")
