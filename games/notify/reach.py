"""How a person will hear of their turn, as things stand."""

from typing import NamedTuple

from django.conf import settings

from accounts.models import Letter, MailMode, User

from .models import Destination, Notice
from .transports import by_push


class Reach(NamedTuple):
    mail_mode: str  # empty if no mail reaches them
    mail_trouble: str
    devices: list[Destination]  # those that work, as far as the site knows
    webhook: Destination | None  # likewise
    failing: list[Destination]
    on_this_device: bool
    once_here: bool  # this browser has had notifications, and may still

    @property
    def notified(self) -> bool:
        return bool(self.devices or self.webhook)

    @property
    def untold(self) -> bool:
        return not (self.notified or self.mail_mode)

    @property
    def fails(self) -> bool:
        return bool(self.failing) or self.mail_trouble in ("failing", "site")

    @property
    def push_key(self) -> str:
        return by_push.site_key().public


def of(user: User, this_device: str) -> Reach:
    # A device that has ended is its own browser's business, since that can renew it.
    destinations, trouble = list(user.destinations.exclude(way=Destination.Way.PUSH, url="")), _mail_trouble(user)
    working = [each for each in destinations if not (each.error or each.ended)]
    return Reach(
        mail_mode="" if trouble or user.is_guest else user.mail_mode,
        mail_trouble=trouble,
        devices=[each for each in working if each.way == Destination.Way.PUSH],
        webhook=next((each for each in working if each.way == Destination.Way.WEBHOOK), None),
        failing=[each for each in destinations if each.error or each.ended],
        on_this_device=any(each.device == this_device for each in working),
        once_here=bool(this_device),
    )


def _mail_trouble(user: User) -> str:
    """Say why game mail cannot reach this person, if it cannot."""
    if user.is_guest:
        return ""  # their own note says so
    if user.mail_mode == MailMode.NONE:
        return "off"
    if not settings.UNO_HAS_MAIL_SERVER:
        return "no_server"
    if not user.email:
        return "no_address"
    if user.mail_failing:
        return "failing"
    if not user.address_confirmed():
        return "unconfirmed"
    return "site" if user.notices.exclude(due_at=None).exclude(error="").exists() else ""


def mail_servers_refusal() -> str:
    """Tell the operator why mail is waiting, where no player's address is the reason."""
    for model in (Notice, Letter):
        waiting = model.objects.filter(due_at__isnull=False, user__mail_failing=False).exclude(error="")
        if error := waiting.order_by("-due_at").values_list("error", flat=True).first():
            return str(error)
    return ""
