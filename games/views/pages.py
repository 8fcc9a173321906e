"""Pages that are the same for everyone."""

from django.http import HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import redirect, render
from django.templatetags.static import static
from django.urls import reverse
from django.utils.translation import gettext as _
from django.views.decorators.http import require_safe

from games import engine
from games.display import rules as words


@require_safe
def home(request: HttpRequest) -> HttpResponse:
    return redirect("my_games") if request.user.is_authenticated else render(request, "home.html")


@require_safe
def rules(request: HttpRequest) -> HttpResponse:
    options = [
        (option, [words.value_name(name, getattr(preset, name)) for preset in engine.PRESETS.values()])
        for name, option in words.OPTIONS.items()
    ]
    return render(request, "rules.html", {"options": options, "presets": words.PRESET_NAMES.values()})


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
    return render(request, "403.html", {"expired": True}, status=403)
