"""Switching language, and leaving the mail."""

from django.conf import settings
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, render
from django.utils.translation import get_language
from django.views.decorators.csrf import csrf_exempt
from django.views.decorators.http import require_http_methods, require_POST
from django.views.i18n import set_language

from .localize import reading_as
from .models import MailMode, User
from .sessions import viewer

page_or_post = require_http_methods(["GET", "HEAD", "POST"])


@require_POST
def language(request: HttpRequest) -> HttpResponse:
    chosen = request.POST.get("language")
    if (user := viewer(request)) and chosen in dict(settings.LANGUAGES):
        User.objects.filter(pk=user.pk).update(language=chosen)
    return set_language(request)


# RFC 8058: the mail program POSTs with no cookie. A GET changes nothing, because scanners open every link.
@csrf_exempt
@page_or_post
def unsubscribe(request: HttpRequest, token: str) -> HttpResponse:
    user = get_object_or_404(User, unsubscribe_token=token, deleted=False)
    if request.method == "POST":
        user.mail_mode = MailMode.NONE
        user.save(update_fields=["mail_mode"])
    with reading_as(user, get_language()):
        return render(request, "account/unsubscribe.html", {"done": user.mail_mode == MailMode.NONE})
