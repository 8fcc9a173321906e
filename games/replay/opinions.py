"""The strong bot's move and its reason, in words."""

from collections.abc import Sequence

from django.utils.translation import gettext as _, gettext_noop

from games.analysis.opinion import Opinion
from games.display.cards import card_name, color_name

REASONS = {
    "avoids_named_color": gettext_noop("It avoids the colour that the next player asked for."),
    "avoids_swap": gettext_noop("It avoids a change of hands that would not pay."),
    "black_finish": gettext_noop("It leaves a black card to go out with."),
    "bridges": gettext_noop("It keeps cards that lead from one colour to another."),
    "changes_color": gettext_noop("It changes the colour."),
    "few_matches": gettext_noop("Fewer of the unseen cards can go on top."),
    "fewer_colors": gettext_noop("It leaves fewer colours to get rid of."),
    "fits": gettext_noop("The hand that is left fits on more cards."),
    "follows_up": gettext_noop("The turn comes straight back, with a card to follow."),
    "goes_out": gettext_noop("It wins the round."),
    "habit": gettext_noop("That is mostly habit: it plays high numbers first, though points do not decide here."),
    "high_card": gettext_noop("It gets rid of more points in number cards."),
    "hits": gettext_noop("It is time to make the next player take cards."),
    "holds_back": gettext_noop("What could be played now is worth more later."),
    "keeps_action": gettext_noop("It keeps an action card for later."),
    "keeps_black": gettext_noop("It keeps a black card for later."),
    "keeps_draw2": gettext_noop("It keeps a +2 for later."),
    "keeps_twin": gettext_noop("It keeps one of two identical cards for later."),
    "keeps_wild4": gettext_noop("It keeps a +4 for later."),
    "level": gettext_noop("It sees little between the best moves here."),
    "likely_bluff": gettext_noop("A bluff is likely enough to be worth the risk."),
    "likely_fair": gettext_noop("That +4 was probably fair."),
    "longer_hand_next": gettext_noop("The turn goes to somebody with more cards."),
    "more_colors": gettext_noop("It keeps more colours in hand."),
    "names_color": gettext_noop("It is time to choose the colour."),
    "next_lacks_color": gettext_noop("The next player is less likely to hold that colour."),
    "next_stuck": gettext_noop("The next player is more likely to be stuck."),
    "no_bluff": gettext_noop("The +4 would be a bluff, and it never bluffs."),
    "no_comeback": gettext_noop("A penalty is less likely to come straight back."),
    "no_lone_action": gettext_noop("It leaves fewer action cards with nothing to follow them."),
    "not_stranded": gettext_noop("It avoids getting the turn back with nothing to play."),
    "nothing_fits": gettext_noop("Nothing fits."),
    "own_actions": gettext_noop("It leaves a colour in which the hand has action cards."),
    "own_color": gettext_noop("It leaves a colour of which the hand holds more."),
    "pair": gettext_noop("It gets rid of two cards at once."),
    "passes_penalty": gettext_noop("It passes the penalty on."),
    "reverses": gettext_noop("It is a good moment for a Reverse."),
    "run": gettext_noop("The hand that is left can go out sooner."),
    "second_answer": gettext_noop("If the penalty comes back, there is another card to answer it."),
    "sheds": gettext_noop("It is better to get rid of a card now."),
    "shorter_hand": gettext_noop("It comes out better from the change of hands."),
    "skips": gettext_noop("It takes away the next player's turn."),
    "spends_black": gettext_noop("It is time to spend a black card."),
    "stays_in_color": gettext_noop("It keeps the colour as it is."),
    "whole_pair": gettext_noop("It does not break up a pair."),
}


def second_opinion(opinion: Opinion, names: Sequence[str]) -> str:
    if opinion.agrees:
        words = _("The strong bot would do the same.")
    else:
        words = _("Another move: the strong bot would %(move)s.") % {"move": _to_do(opinion, names)}
    return f"{words} {_(REASONS[opinion.reason])}"


def _to_do(opinion: Opinion, names: Sequence[str]) -> str:
    move = opinion.move
    if move.action == "draw" and opinion.under_penalty:
        return _("take the cards")
    words = {
        "card": card_name(move.card) if move.card else "",
        "color": color_name(move.color) if move.color else "",
        "name": "" if move.target is None else names[move.target],
    }
    if move.card is None:
        return {"draw": _("draw"), "pass": _("pass"), "challenge": _("challenge the +4")}[move.action]
    play = _("play %(card)s twice") % words if move.count == 2 else _("play %(card)s") % words
    if move.color:
        return _("%(play)s and choose %(color)s") % (words | {"play": play})
    return play if move.target is None else _("%(play)s and swap with %(name)s") % (words | {"play": play})
