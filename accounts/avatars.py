"""A person's small picture. The symbols are drawn in templates/frame/sprite.html."""

from collections.abc import Sequence
from typing import NamedTuple

from django.utils.html import format_html
from django.utils.safestring import SafeString
from django.utils.translation import gettext_lazy as _

COLORS = {
    "red": _("red"),
    "orange": _("orange"),
    "yellow": _("yellow"),
    "green": _("green"),
    "teal": _("turquoise"),
    "blue": _("blue"),
    "purple": _("purple"),
    "pink": _("pink"),
}
SYMBOLS = {
    "star": _("star"),
    "heart": _("heart"),
    "moon": _("moon"),
    "bolt": _("lightning"),
    "crown": _("crown"),
    "leaf": _("leaf"),
    "fish": _("fish"),
    "cat": _("cat"),
    "flower": _("flower"),
}


class Avatar(NamedTuple):
    color: str
    symbol: str


BOT, NOBODY = Avatar("grey", "bot"), Avatar("grey", "nobody")
# Each bot's name and face. The names read alike in every language, and say even in plain text that this is no person.
# They are stored, and a bot with none is known by its seat's place in this list.
BOTS = {
    "Bipbot": Avatar("teal", "bipbot"),
    "Zigbot": Avatar("orange", "zigbot"),
    "Lumibot": Avatar("yellow", "lumibot"),
    "Tukbot": Avatar("blue", "tukbot"),
    "Kikobot": Avatar("red", "kikobot"),
    "Pipobot": Avatar("green", "pipobot"),
    "Momobot": Avatar("purple", "momobot"),
    "Zuzubot": Avatar("pink", "zuzubot"),
    "Ninobot": Avatar("grey", "ninobot"),
    "Dodobot": Avatar("brown", "dodobot"),
}


def default_for(number: int) -> Avatar:
    """The avatar of somebody who has chosen none. Consecutive numbers differ in both colour and symbol."""
    return Avatar(list(COLORS)[number * 3 % len(COLORS)], list(SYMBOLS)[number % len(SYMBOLS)])


def picture(avatar: Sequence[str]) -> SafeString:
    """The SVG of an avatar's colour and symbol. It has no text, because the name always stands beside it."""
    svg = '<svg class="avatar tint-{}" viewBox="-4 -4 32 32" aria-hidden="true"><use href="#avatar-{}"/></svg>'
    return format_html(svg, *avatar)
