"""Pages that are the same for everyone."""

from urllib.parse import urlsplit

from django.contrib import messages
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import redirect, render
from django.templatetags.static import static
from django.urls import reverse
from django.utils.translation import gettext as _
from django.views.decorators.http import require_safe

from accounts.entry import guests
from accounts.links import is_our_path, next_page
from accounts.sessions import viewer
from games import engine
from games.display import rule_pictures, sample
from games.services.refusals import Refused


@require_safe
def home(request: HttpRequest) -> HttpResponse:
    return redirect("my_games") if request.user.is_authenticated else landing(request)


def landing(request: HttpRequest, refusal: Refused | None = None) -> HttpResponse:
    context = {"can_play": viewer(request) or guests.welcome(by_link=False), "refusal": refusal, **sample.table()}
    return render(request, "home.html", context, status=refusal.status if refusal else 200)


@require_safe
def rules(request: HttpRequest) -> HttpResponse:
    context = {"house": engine.HOUSE, "official": engine.OFFICIAL, "other_choices": rule_pictures.other_choices()}
    return render(request, "rules.html", context)


@require_safe
def manifest(request: HttpRequest) -> HttpResponse:
    icons = [
        {"src": static(f"icon-{size}.png"), "sizes": f"{size}x{size}", "type": "image/png", "purpose": "any maskable"}
        for size in (192, 512)
    ]
    app = {
        "name": "unosite",
        "description": _("UNO with people who are not online when you are."),
        "start_url": reverse("my_games"),
        "scope": "/",
        "display": "standalone",
        "background_color": "#123f3a",
        "theme_color": "#123f3a",
        "icons": icons,
    }
    return JsonResponse(app, content_type="application/manifest+json")


@require_safe
def favicon(request: HttpRequest) -> HttpResponse:
    return redirect(static("icon-192.png"))


def form_expired(request: HttpRequest, reason: str = "") -> HttpResponse:
    """Answer a form that failed the CSRF check, as those in other tabs do after a login: lead on, or say it expired."""
    user, route = viewer(request), request.resolver_match.url_name if request.resolver_match else ""
    if route == "switch" and "csrfmiddlewaretoken" in request.POST:
        if "who" in request.POST:
            messages.info(request, _("This page was old. Tap your name again."))
        return redirect(reverse("switch", query={"next": next_page(request)}))
    onward = {"join": request.get_full_path(), "personal_link": request.path, "play": "my_games"}
    onward["play_with_family"] = "my_games"
    if user and not user.is_guest:
        ways_in = ("account_login", "account_signup", "account_confirm_login_code")
        onward |= dict.fromkeys(ways_in, next_page(request) or "my_games")
    if user and route in onward and "csrfmiddlewaretoken" in request.POST:
        messages.info(request, _("You were already logged in, as %(name)s.") % {"name": user})
        return redirect(onward[route])
    return render(request, "403.html", {"expired": True, "form_page": _referring_page(request)}, status=403)


def _referring_page(request: HttpRequest) -> str:
    try:
        page = urlsplit(request.headers.get("Referer", ""))
    except ValueError:
        return ""
    path = page._replace(scheme="", netloc="").geturl()
    return path if page.netloc == request.get_host() and is_our_path(path) else ""
