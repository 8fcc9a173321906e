"""A table's rules as a child can learn them: for each, a picture of cards and a short sentence."""

from collections.abc import Callable
from dataclasses import asdict, replace
from typing import TYPE_CHECKING, NamedTuple

from django.utils.safestring import SafeString
from django.utils.translation import gettext, gettext_lazy as _

from games.engine import Rules
from games.engine.rules import CHOICES, HOUSE, OFFICIAL, nearest_preset

from . import cards

if TYPE_CHECKING:
    from django_stubs_ext import StrOrPromise

# What a picture can show beside the cards' faces.
_SIGNS = {
    "back": SafeString('<svg class="card" viewBox="0 0 60 90"><use href="#card-back"/></svg>'),
    "UNO!": SafeString('<b class="call">UNO!</b>'),
}


class Heap(NamedTuple):
    """Cards that lie together in a picture."""

    things: str  # cards and signs, with spaces between
    mark: str = ""  # "yes" or "no"

    @property
    def drawn(self) -> SafeString:
        return SafeString("".join(_SIGNS.get(thing) or cards.picture(thing) for thing in self.things.split()))

    def __str__(self) -> str:
        things = self.things.split()
        named = [thing if thing in _SIGNS else cards.card_name(thing) for thing in things if thing != "back"]
        backs = [cards.counted(things.count("back"))] if "back" in things else []
        return " + ".join(backs + named)


class Picture(NamedTuple):
    """Some cards, and either what follows from them or what may and may not be played on them."""

    first: str
    then: str = ""
    yes: tuple[str, ...] = ()
    no: tuple[str, ...] = ()

    @property
    def heaps(self) -> list[Heap]:
        plain = [Heap(things) for things in (self.first, self.then) if things]
        return [*plain, *(Heap(things, "yes") for things in self.yes), *(Heap(things, "no") for things in self.no)]

    def __str__(self) -> str:
        """The picture in words, for somebody who cannot see it."""
        first = Heap(self.first)
        if self.then:
            return gettext("%(first)s, then %(second)s") % {"first": first, "second": Heap(self.then)}
        verdicts = (
            (gettext("Allowed on %(top)s: %(cards)s."), self.yes),
            (gettext("Not allowed on %(top)s: %(cards)s."), self.no),
        )
        said = [
            words % {"top": first, "cards": ", ".join(str(Heap(things)) for things in plays)}
            for words, plays in verdicts
            if plays
        ]
        return " ".join(said) or str(first)


class Rule(NamedTuple):
    title: "StrOrPromise"
    words: "StrOrPromise"  # may name an option, as in %(target)s
    pictures: list[Picture]
    option: str = ""  # the one that it explains
    holds: Callable[[Rules], bool] = lambda _rules: True
    goes_without_saying: bool = False  # unless the table's preset has it otherwise


_CHALLENGE = [Picture("red-5 wild4", then="back back back back")]
_CATCH = [Picture("back", then="back back back")]
RULES = (
    Rule(
        _("What fits"),
        _("Play the same colour, number or symbol."),
        [Picture("red-5", yes=("red-8", "blue-5"), no=("green-2",))],
    ),
    Rule(
        _("Drawing"),
        _("Or draw one card. If it fits, you may play it."),
        [Picture("back", then="red-3")],
        "draw",
        lambda rules: rules.draw == "one",
    ),
    Rule(
        _("Drawing"),
        _("Or draw until a card fits. You may play that card."),
        [Picture("back back back", then="red-3")],
        "draw",
        lambda rules: rules.draw == "until_playable",
    ),
    Rule(_("Skip"), _("The next player loses their turn."), [Picture("green-skip")]),
    Rule(_("Reverse"), _("Play turns the other way. With two players, you go again."), [Picture("yellow-reverse")]),
    Rule(
        _("Black cards"),
        _("They fit every colour, and you choose the next one."),
        [Picture("blue-9", yes=("wild", "wild4"))],
    ),
    Rule(
        _("+2 and +4"),
        _("The next player takes that many cards and loses their turn."),
        [Picture("red-draw2", then="back back")],
    ),
    Rule(
        _("Stacking"),
        _("You cannot answer a +2 or +4 with another."),
        [Picture("red-draw2", no=("blue-draw2", "wild4"))],
        "stacking",
        lambda rules: rules.stacking == "off",
    ),
    Rule(
        _("Stacking"),
        _("Answer a +2 with a +2, or a +4 with a +4. It adds up for the next player."),
        [Picture("red-draw2", yes=("blue-draw2",), no=("wild4",)), Picture("wild4", yes=("wild4",), no=("red-draw2",))],
        "stacking",
        lambda rules: rules.stacking == "same",
    ),
    Rule(
        _("Stacking"),
        _("Answer a +2 with a +2 or +4, and a +4 with a +4. It adds up for the next player."),
        [Picture("red-draw2", yes=("blue-draw2", "wild4")), Picture("wild4", yes=("wild4",), no=("red-draw2",))],
        "stacking",
        lambda rules: rules.stacking == "mixed",
    ),
    Rule(
        _("Challenging a +4"),
        _("Challenge a +4: if its player had the old colour, they take 4 instead of you. If not, you take 6."),
        _CHALLENGE,
        "challenge",
        lambda rules: rules.challenge and rules.stacking == "off",
    ),
    Rule(
        _("Challenging a +4"),
        _(
            "Challenge a +4: if its player had the old colour, they take 4 instead of you. If not, you take 6. "
            "A stacked +4 cannot be challenged."
        ),
        _CHALLENGE,
        "challenge",
        lambda rules: rules.challenge and rules.stacking != "off",
    ),
    Rule(
        _("Challenging a +4"),
        _("Nobody can challenge a +4."),
        [Picture("wild4")],
        "challenge",
        lambda rules: not rules.challenge,
        goes_without_saying=True,
    ),
    Rule(
        _("Pairs"),
        _("Two cards that are just the same may go down together, but not black ones."),
        [Picture("green-3", yes=("green-6 green-6",), no=("green-6 blue-6",))],
        "pairs",
        lambda rules: rules.pairs,
    ),
    Rule(
        _("Pairs"),
        _("Play only one card at a time."),
        [Picture("green-3", yes=("green-6",), no=("green-6 green-6",))],
        "pairs",
        lambda rules: not rules.pairs,
    ),
    Rule(
        _("Seven-zero"),
        _("With a 7, swap hands with a player you choose. With a 0, every hand moves to the next player."),
        [Picture("blue-7 yellow-0")],
        "seven_zero",
        lambda rules: rules.seven_zero,
    ),
    Rule(
        _("Opening card"),
        _("A Skip, Reverse or +2 turned up at the deal takes effect."),
        [Picture("red-skip blue-reverse green-draw2")],
        "opening",
        lambda rules: rules.opening == "effects",
    ),
    Rule(
        _("Opening card"),
        _("The card turned up at the deal has no effect."),
        [Picture("blue-reverse")],
        "opening",
        lambda rules: rules.opening == "plain",
        goes_without_saying=True,
    ),
    Rule("UNO!", _("First tap UNO!, then make the play that leaves you one card."), [Picture("UNO!", then="yellow-1")]),
    Rule(
        _("Contra UNO"),
        _("Forgot? Anybody can catch you, and you take 2. You are safe once you tap UNO!"),
        _CATCH,
        "catch_window",
        lambda rules: rules.catch_window == "open",
    ),
    Rule(
        _("Contra UNO"),
        _("Forgot? Until the next move, anybody can catch you, and you take 2."),
        _CATCH,
        "catch_window",
        lambda rules: rules.catch_window == "next_move",
    ),
    Rule(
        _("Winning"),
        _("The first with no cards left wins."),
        [Picture("blue-1")],
        "target",
        lambda rules: not rules.target,
    ),
    Rule(
        _("Winning"),
        _(
            "Run out of cards, and you score everybody else's: the number, 20 for a symbol, 50 for a black card. "
            "The first to reach %(target)s wins."
        ),
        [Picture("blue-9 red-skip wild")],
        "target",
        lambda rules: rules.target > 0,
    ),
)


class Shown(NamedTuple):
    rule: Rule
    words: str
    changed: bool  # from the nearest preset


def of(rules: Rules) -> list[Shown]:
    """What somebody must know to play under these rules."""
    changed = nearest_preset(rules)[1]
    return [
        Shown(rule, str(rule.words) % asdict(rules), rule.option in changed)
        for rule in RULES
        if rule.holds(rules) and (rule.option in changed or not rule.goes_without_saying)
    ]


def other_choices() -> list[Shown]:
    """The rules that a table can choose in place of the house's."""
    tables = [replace(HOUSE, **{option: value}) for option, values in CHOICES.items() for value in values]  # type: ignore[arg-type]
    tables.append(replace(HOUSE, target=OFFICIAL.target))
    return [shown._replace(changed=False) for rules in tables for shown in of(rules) if shown.changed]
