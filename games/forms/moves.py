"""Reading a move from a submitted form. It is on every move's path, so it does without Django's form machinery."""

from collections.abc import Mapping
from urllib.parse import parse_qsl

from django.utils.translation import gettext as _

from games.engine import COLORS, Move
from games.services.refusals import Refused

_YES, _NO = ("on", "true", "1"), ("", "off", "false", "0")


def whole_number(text: object) -> int | None:
    valid = isinstance(text, str) and text.isascii() and text.isdigit() and len(text) < 16
    return int(str(text)) if valid else None


def read_move(posted: Mapping[str, object], seat: int) -> tuple[int, Move]:
    """The version the player saw, and their move. A button may pack several fields into its one value, `move`."""
    fields = {name: str(posted.get(name, "")) for name in ("version", "move", *Move._fields)}
    fields |= dict(parse_qsl(fields["move"][:200]))

    def number(name: str, default: int | None = None) -> int:
        value = whole_number(fields[name]) if fields[name] else default
        if value is None:
            raise Refused(_("That move could not be read: “%(field)s” must be a whole number.") % {"field": name})
        return value

    version, seat, action = number("version"), number("seat", seat), fields["action"]
    if fields["uno"].lower() not in _YES + _NO:
        raise Refused(_("That move could not be read: “uno” must be “on” or left out."))
    if action == "catch":
        return version, Move(seat, action, target=number("target"))
    if action != "play":
        return version, Move(seat, action)
    return version, Move(
        seat,
        action,
        card=fields["card"],
        color=fields["color"] if fields["color"] in COLORS else None,
        count=number("count", 1),
        uno=fields["uno"].lower() in _YES,
        target=whole_number(fields["target"]),
    )
