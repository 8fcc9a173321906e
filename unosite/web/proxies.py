"""Whether a request came by the address, and through the proxies, that the settings expect."""

from collections.abc import Iterable
from urllib.parse import urlsplit

from django.conf import settings
from django.http import HttpRequest, HttpResponse
from django.http.request import split_domain_port, validate_host
from django.template.loader import render_to_string
from django.utils import translation

from accounts.links import is_only_on_this_computer
from accounts.middleware import Handler

HEADER = "X-Unosite-Proxy"
FORGED = "192.0.2.1"  # what `unosite doctor` claims to be, as any client could


def fault_in(raw_headers: Iterable[tuple[bytes, bytes]]) -> str:
    """Judge a request for the site's own address: "host", "proto", the right number of proxies, or "none"."""
    pairs = [(name.decode("latin1"), value.decode("latin1")) for name, value in raw_headers]
    headers, site = dict(pairs), urlsplit(settings.UNO_SITE_URL)
    if not _is_ours(headers.get("host", "")):
        return "host"
    if headers.get("x-forwarded-proto", "http") != site.scheme:
        return "proto"
    clients = [one.strip() for name, value in pairs if name == "x-forwarded-for" for one in value.split(",")]
    proxies = len(clients) - clients.count(FORGED)
    return "none" if proxies == settings.ALLAUTH_TRUSTED_PROXY_COUNT else str(proxies)


def _is_ours(host: str) -> bool:
    return validate_host(split_domain_port(host)[0], settings.ALLOWED_HOSTS)


def wrong_address(get_response: Handler) -> Handler:
    """Say what to set, where the answer would be a bare 400, a form that always fails or an endless redirect."""

    def middleware(request: HttpRequest) -> HttpResponse:
        if (advice := advice_for(request)) is None:
            return get_response(request)
        with translation.override(translation.get_language_from_request(request)):
            return HttpResponse(render_to_string("status/wrong_address.html", advice), status=400)

    return middleware


def advice_for(request: HttpRequest) -> dict[str, str] | None:
    host = request.META.get("HTTP_HOST", "")
    if is_only_on_this_computer():  # then a proxy that hides the name would go unnoticed
        host = request.META.get("HTTP_X_FORWARDED_HOST", host).partition(",")[0]
    scheme = request.META.get("HTTP_X_FORWARDED_PROTO")
    if not split_domain_port(host)[0]:  # no name at all, which Django refuses
        return None
    if not _is_ours(host) or (scheme == "https" and not request.is_secure()):
        return {"site": settings.UNO_SITE_URL, "wanted": f"{'https' if scheme == 'https' else 'http'}://{host}"}
    if settings.SECURE_SSL_REDIRECT and scheme is None and "HTTP_X_FORWARDED_FOR" in request.META:
        return {}
    return None
