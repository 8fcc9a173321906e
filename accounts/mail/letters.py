"""Account mail. It is queued like game mail, so that no page waits for the mail server."""

from datetime import timedelta

from django.conf import settings
from django.template.loader import render_to_string
from django.utils import timezone
from django.utils.translation import gettext as _

from accounts.links import site_link
from accounts.models import Letter, User

from . import outbox, sending


def write(user: User, address: str, subject: str, body: str, button: str, link: str, key: str = "") -> None:
    """Queue a letter. With no ``button``, the ``link`` is a code to type."""
    context = {"user": user, "subject": subject, "body": body, "button": button, "link": link}
    text, html = (render_to_string(f"mail/letter.{kind}", context).strip() for kind in ("txt", "html"))
    Letter.objects.create(user=user, address=address, key=key, subject=subject, text=text, html=html)


def confirm_address(user: User, address: str, link: str) -> None:
    body = _("Confirm this address and we can tell you when it is your turn. If you did not ask, ignore this mail.")
    write(user, address, _("Confirm your address"), body, _("Confirm my address"), link, key="confirm")


def already_signed_up(user: User) -> None:
    body = _("Somebody gave this address for another account. If that was you, you have one already: log in to it.")
    write(user, user.email, _("You already have an account"), body, _("Log in"), site_link("account_login"))


def address_changing(user: User, new_address: str) -> None:
    body = _("Your account asked to use %(address)s instead of this address. If that was not you, reset your password.")
    body, link = body % {"address": new_address}, site_link("account_reset_password")
    write(user, user.email, _("Your address is changing"), body, _("Reset your password"), link)


def login_code(user: User, code: str) -> None:
    body = _("Type this code within ten minutes, and give it to nobody. If you did not ask for it, ignore this mail.")
    write(user, user.email, _("Your code for logging in"), body, "", code, key="code")


def reset_password(user: User, address: str, link: str) -> None:
    body = _("Somebody asked to reset your password. If it was not you, ignore this mail and nothing changes.")
    write(user, address, _("Reset your password"), body, _("Choose a new password"), link, key="reset")


def sweep() -> None:
    due = Letter.objects.filter(due_at__lte=timezone.now()).order_by("due_at").values_list("pk", flat=True)
    for pk in outbox.one_shift(due[:50]):
        outbox.send(Letter.objects.filter(pk=pk).select_related("user"), _send)


def _send(batch: list[Letter], attempt: int) -> outbox.Result:
    [letter], result = batch, outbox.DROPPED
    lasts = timedelta(seconds=settings.ACCOUNT_LOGIN_BY_CODE_TIMEOUT) if letter.key == "code" else outbox.STALE
    if timezone.now() - letter.created_at <= lasts:
        key = f"letter:{letter.pk}:{letter.created_at.timestamp()}"
        result = sending.deliver(letter.user, letter.address, key, attempt, letter.subject, letter.text, letter.html)
    if result.again_at is None:
        letter.delete()  # its text holds a key
    return result
