"""The rule options in words."""

from typing import TYPE_CHECKING, Any, NamedTuple, Self

from django.utils.translation import gettext, gettext_lazy as _, ngettext

from games.engine import Rules
from games.engine.rules import nearest_preset

from .times import duration

if TYPE_CHECKING:
    from django_stubs_ext import StrOrPromise


class Option(NamedTuple):
    label: "StrOrPromise"
    explanation: "StrOrPromise"
    values: "dict[str | int, StrOrPromise]"


PRESET_NAMES = {"house": _("House rules"), "official": _("Official rules")}
PRESET_LINES = {
    "house": _("The Brazilian family sheet: stack +2s and +4s, play twins together, one round."),
    "official": _("The classic game: no stacking, challenge a +4, play to 500 points."),
}
OPTIONS = {
    "stacking": Option(
        _("Stacking"),
        _("Answer a +2 or +4 with one of your own, and the whole penalty moves on."),
        {"off": _("No stacking"), "same": _("+2 on +2, +4 on +4"), "mixed": _("Also +4 on +2")},
    ),
    "pairs": Option(
        _("Pairs"),
        _("Two identical coloured cards may go down together."),
        {True: _("Allowed"), False: _("One card at a time")},
    ),
    "opening": Option(
        _("Opening card"),
        _("Whether an action card turned up at the deal acts on the first player."),
        {"plain": _("Has no effect"), "effects": _("Takes effect")},
    ),
    "challenge": Option(
        _("Challenging a +4"),
        _("If its player held the current colour, they draw 4 instead. If not, you draw 6."),
        {True: _("Allowed"), False: _("No challenges")},
    ),
    "catch_window": Option(
        _("Contra UNO"),
        _("How long somebody who forgot to call UNO can be caught."),
        {"open": _("Until they call it"), "next_move": _("Only until the next move")},
    ),
    "draw": Option(
        _("Drawing"),
        _("How many cards you take when you draw on your turn."),
        {"one": _("One card"), "until_playable": _("Until one can be played")},
    ),
    "seven_zero": Option(
        _("Seven-zero"),
        _("A 7 swaps your hand with a player of your choice; a 0 passes every hand on."),
        {True: _("On"), False: _("Off")},
    ),
    "target": Option(_("Match length"), _("Play round after round until somebody has this many points."), {}),
}


def value_name(option: str, value: str | int) -> str:
    if option != "target":
        return str(OPTIONS[option].values[value])
    points = ngettext("To %(points)s point", "To %(points)s points", int(value)) % {"points": value}
    return points if value else gettext("One round")


def name(rules: Rules) -> str:
    preset, changed = nearest_preset(rules)
    return gettext("%(preset)s, adjusted") % {"preset": PRESET_NAMES[preset]} if changed else str(PRESET_NAMES[preset])


class Terms(NamedTuple):
    """What a table is played under, which people should know before they sit down."""

    rules: Rules
    turn_seconds: int
    brisk: bool
    stand_ins: bool
    rated: bool

    @classmethod
    def of(cls, table: Any) -> Self:
        """Take the terms of a game, a snapshot or a club, which is never rated."""
        return cls(table.rules, table.turn_seconds, table.brisk, table.stand_ins, getattr(table, "rated", False))

    def __str__(self) -> str:
        parts = [name(self.rules), gettext("%(time)s a turn") % {"time": duration(self.turn_seconds)}]
        if self.rules.target:
            parts.append(value_name("target", self.rules.target))
        if self.brisk:
            parts.append(gettext("Brisk"))
        if self.rated:
            parts.append(gettext("Rated"))
        return " · ".join(parts)

    @property
    def changes(self) -> list[str]:
        """How the rules differ from the nearest preset."""
        changed = nearest_preset(self.rules)[1]
        return [f"{OPTIONS[option].label}: {value_name(option, getattr(self.rules, option))}" for option in changed]

    @property
    def customs(self) -> list[str]:
        """What the site does for people at this table."""
        brisk = gettext(
            "This table is brisk: when you have no choice, the site draws or plays for you, "
            "unless you change your standing orders. Your last two cards are always yours to play."
        )
        stand_in = gettext("If you leave the page and miss a turn, a stand-in plays for you until you are back.")
        return [line for line, applies in ((brisk, self.brisk), (stand_in, self.stand_ins)) if applies]
