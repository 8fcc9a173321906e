"""What a first game teaches: one short thing, at the moment when it matters."""

from collections.abc import Sequence

from django.utils.translation import gettext as _

from games.engine import FACE, View

from .cards import color_name, glyph
from .story import Line

_TURNS_TO_LEARN_WHAT_FITS = 3


def tip(view: View, names: Sequence[str], turn_number: int, recap: Sequence[Line]) -> str:
    """Say what a newcomer most needs to know now, if anything. ``recap`` is what happened since their last move."""
    offered = {move.action: move for move in view.moves}
    if "uno" in offered:
        return _("One card left! Tap UNO! before they catch you.")
    if (catch := offered.get("catch")) and catch.target is not None:
        return _("%(name)s forgot to call UNO. Tap Contra UNO!") % {"name": names[catch.target]}
    if any(move.card and view.cards_left(move) == 1 for move in view.moves):
        return _("Tap UNO! first. Then play your card.")
    if "challenge" in offered or "pass" in offered:  # the usual prompt says all
        return ""
    if view.pending and "draw" in offered:
        if "play" in offered:
            return _("Pass the +%(count)d on with a raised card, or take it.") % {"count": view.pending}
        return _("+%(count)d means: take that many cards, and miss a turn.") % {"count": view.pending}
    kinds = {line.kind for line in recap}
    if "catch" not in kinds and (taken := [one for one in recap if (one.kind, one.seat) == ("penalty", view.seat)]):
        return _("+%(count)d means: take that many cards, and miss a turn.") % {"count": taken[-1].amount}
    if "draw" in offered and turn_number <= _TURNS_TO_LEARN_WHAT_FITS * len(names):
        return _what_fits(view, "play" in offered)
    return ""


def _what_fits(view: View, has_one: bool) -> str:
    if view.color is None:
        return ""
    words = {"color": color_name(view.color), "face": glyph(view.top)}
    if FACE[view.top].startswith("wild"):
        sentence = _("Tap a raised card: %(color)s or black.") if has_one else _("You have no %(color)s. Draw a card.")
    elif has_one:
        sentence = _("Tap a raised card: %(color)s, %(face)s or black.")
    else:
        sentence = _("You have no %(color)s and no %(face)s. Draw a card.")
    return sentence % words
