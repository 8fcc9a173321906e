"""Moments and spans in the reader's words."""

from datetime import datetime

from django.utils import dateformat, timezone
from django.utils.translation import gettext as _, gettext_noop, ngettext, pgettext

# Looked up by name at run time. The zone database spells them without accents, and in English.
gettext_noop("Sao Paulo")
gettext_noop("Lisbon")


def _parts(seconds: int) -> list[str]:
    minutes, seconds = divmod(max(seconds, 0), 60)
    hours, minutes = divmod(minutes, 60)
    days, hours = divmod(hours, 24)
    parts = []
    if days:
        parts.append(ngettext("%d day", "%d days", days) % days)
    if hours:
        parts.append(ngettext("%d hour", "%d hours", hours) % hours)
    if minutes:
        parts.append(ngettext("%d minute", "%d minutes", minutes) % minutes)
    if seconds or not parts:
        parts.append(ngettext("%d second", "%d seconds", seconds) % seconds)
    return parts


def duration(seconds: int) -> str:
    return " ".join(_parts(seconds))


def roughly(seconds: int) -> str:
    return _parts(seconds)[0]


def when(moment: datetime) -> str:
    local = timezone.localtime(moment)
    # Django's Portuguese weekdays have capitals and no accents.
    weekday = _("Mon Tue Wed Thu Fri Sat Sun").split()[local.weekday()]
    # Translators: a Django date format, giving "25 Dec, 14:30".
    return weekday + " " + dateformat.format(local, pgettext("date and time", "j M, H:i"))


def when_and_zone(moment: datetime) -> str:
    zone = timezone.get_current_timezone_name().rpartition("/")[2].replace("_", " ")
    return _("%(when)s (%(zone)s time)") % {"when": when(moment), "zone": _(zone)}
