"""What games must do when something happens to an account."""

from typing import Any

from django.contrib import messages
from django.contrib.auth.signals import user_logged_in, user_logged_out
from django.db import transaction
from django.db.models.signals import post_save
from django.dispatch import receiver
from django.http import HttpRequest
from django.utils.translation import get_language, gettext

from accounts import guests as guest_accounts, presence
from accounts.localize import reading_as
from accounts.models import User
from games.services.live import pushes
from games.services.people import changes, guests


@receiver(presence.arrived)
def arrived(user: User, **_: Any) -> None:
    changes.arrived(user)


@receiver(user_logged_in)
def logged_in(request: HttpRequest, user: User, **_: Any) -> None:
    guest = getattr(request, "guest", None)
    if guest is None or guest == user:  # signing up keeps the same row
        return
    with reading_as(user, get_language()):
        came, reasons = guests.bring_along(guest, user) if guest_accounts.arriving(request) else (0, [])
        for reason in reasons:
            messages.warning(request, reason)
        if reasons or not guest_accounts.arriving(request):
            # This browser has just forgotten them.
            way_back = gettext("To play as that guest again, keep this link: %(link)s")
            messages.warning(request, way_back % {"link": guest_accounts.personal_link(guest)})
        elif came:
            messages.success(request, gettext("The games you played as a guest are now in this account."))


@receiver(user_logged_out)
def logged_out(request: HttpRequest, user: User | None, **_: Any) -> None:
    if user:
        # The session still exists at this point, so it has to be named.
        pushes.check_sessions(user.pk, ending=request.session.session_key)


@receiver(post_save, sender=User)
def account_saved(instance: User, created: bool, raw: bool, update_fields: Any, **_: Any) -> None:
    if created or raw:
        return
    pushes.check_sessions(instance.pk)  # it may have been suspended, deleted or given a new password
    if not instance.is_active:
        transaction.on_commit(lambda: changes.leave_waiting_tables(instance))
    if update_fields is None or "is_active" in update_fields:
        transaction.on_commit(lambda: changes.show_at_tables(instance))
