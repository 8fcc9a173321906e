"""Cards in words and in pictures."""

from functools import cache

from django.utils.html import format_html
from django.utils.safestring import SafeString
from django.utils.translation import get_language, gettext as _, gettext_lazy, ngettext

from games.engine import COLOR, FACE, Card, Color

COLOR_NAMES = {
    "blue": gettext_lazy("blue"),
    "green": gettext_lazy("green"),
    "red": gettext_lazy("red"),
    "yellow": gettext_lazy("yellow"),
}
# Each colour's paint, and its shape as text, for mail, which shows no SVG and loads no styles.
PAINTS = {"blue": "#1b62cf", "green": "#188044", "red": "#d32f2a", "yellow": "#f5bd1f", "black": "#1e1d26"}
SHAPES = {"blue": "●", "green": "▲", "red": "◆", "yellow": "■"}
_GLYPHS = {"skip": "⊘", "reverse": "⇄", "draw2": "+2", "wild": "✦", "wild4": "+4"}


def color_name(color: Color | None) -> str:
    return str(COLOR_NAMES[color]) if color else _("any colour")


def card_name(card: Card) -> str:
    return _card_name(card, get_language())


@cache
def _card_name(card: Card, language: str) -> str:
    # A card whose face is a word has a whole name, so that its colour can agree with that word.
    names = {
        "blue-skip": _("blue Skip"),
        "green-skip": _("green Skip"),
        "red-skip": _("red Skip"),
        "yellow-skip": _("yellow Skip"),
        "blue-reverse": _("blue Reverse"),
        "green-reverse": _("green Reverse"),
        "red-reverse": _("red Reverse"),
        "yellow-reverse": _("yellow Reverse"),
        "wild": _("Wild"),
        "wild4": _("Wild +4"),
    }
    return names.get(card) or _("%(color)s %(face)s") % {"color": color_name(COLOR[card]), "face": glyph(card)}


def counted(cards: int) -> str:
    return ngettext("%d card", "%d cards", cards) % cards


def glyph(card: Card) -> str:
    return _GLYPHS.get(FACE[card], FACE[card])


@cache
def picture(card: Card) -> SafeString:
    """The card's SVG, from the parts in templates/frame/sprite.html. It has no text: the caller names the card."""
    color = COLOR[card] or "black"
    parts = format_html('<use href="#card-{}"/><use href="#face-{}"/>', color, FACE[card])
    return format_html('<svg class="card {}" viewBox="0 0 60 90" aria-hidden="true">{}</svg>', color, parts)
