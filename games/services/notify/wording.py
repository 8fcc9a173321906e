"""Puts a person's notices into words, as one mail."""

import logging
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import Any

from django.db import InterfaceError, OperationalError
from django.template.loader import render_to_string
from django.utils.translation import gettext as _, ngettext

from accounts.links import site_link
from accounts.models import User
from games.display import rules, story, table
from games.engine import Event
from games.models import MAX_MISSES, Notice
from games.snapshot import Snapshot

from . import turn_links
from .news import ABOUT_A_TURN

logger = logging.getLogger(__name__)

Kind = Notice.Kind
_RECAP_LINES = 12


@contextmanager
def unless_broken(game_id: str | None) -> Iterator[None]:
    """A game that cannot be read is left out, so that its players still hear of their others."""
    try:
        yield
    except (OperationalError, InterfaceError):
        raise
    except Exception:
        logger.exception("game %s was left out of a mail", game_id)


def write(user: User, batch: Sequence[Notice]) -> tuple[str, str, str] | None:
    """Subject, text and HTML; ``None`` if there turns out to be nothing to say."""
    digest = any(notice.kind == Kind.DIGEST for notice in batch)
    listed = user.turns.filter(practice=False) if digest else ()
    waiting: dict[str, str] = {game.pk: Kind.TURN for game in listed if game.slow}
    for kind in ABOUT_A_TURN:
        waiting |= {notice.game_id: kind for notice in batch if notice.kind == kind and notice.game_id}
    turns: list[dict[str, Any]] = []
    for game_id, about in waiting.items():
        with unless_broken(game_id):
            turns += filter(None, [_turn(user, game_id, about)])
    turns.sort(key=lambda turn: turn["deadline"])
    news: list[dict[str, Any]] = []
    # Two passes in one game, both held for a digest, are told once.
    for notice in {(each.game_id, each.kind): each for each in batch if each.kind not in ABOUT_A_TURN}.values():
        with unless_broken(notice.game_id):
            news += filter(None, [_news(user, notice)])
    if not turns and not news:
        return None
    subject = _subject(turns, news, digest)
    context = {
        "user": user,
        "subject": subject,
        "turns": turns,
        "news": news,
        "settings_link": site_link("settings"),
        "unsubscribe_link": site_link("unsubscribe", user.unsubscribe_token),
    }
    return subject, render_to_string("mail/game.txt", context).strip(), render_to_string("mail/game.html", context)


def _subject(turns: list[dict[str, Any]], news: list[dict[str, Any]], digest: bool) -> str:
    if len(turns) > 1 or (digest and turns):
        subject = ngettext("Your turn in %(count)d game", "Your turn in %(count)d games", len(turns))
        subject %= {"count": len(turns)}
    elif turns or len(news) == 1:
        subject = (turns or news)[0]["title"]
    else:
        subject = _("News from your games")
    return _("Daily digest: %(subject)s") % {"subject": subject} if digest else subject


def _turn(user: User, game_id: str, kind: str) -> dict[str, Any] | None:
    snapshot = Snapshot.load(game_id)
    me = snapshot.player(user) if snapshot else None
    if not snapshot or not me or me.stand_in:
        return None
    context = table.context(snapshot if user.mail_hand else _without_drawn_cards(snapshot), me)
    if not context["my_turn"]:
        return None
    titles: dict[str, str] = {
        Kind.AGAIN: _("Your turn against %(names)s"),
        Kind.TURN: _("Your turn against %(names)s"),
        Kind.REMINDER: _("Reminder: your turn against %(names)s"),
        Kind.WARNING: _("Time is running out in your game against %(names)s"),
    }
    link = turn_links.link(me.seat_id, snapshot.turn_number, user) if user.mail_hand else site_link("game", game_id)
    return context | {
        "title": titles[kind] % {"names": story.opponents(snapshot.players, user)},
        "recap": context["recap"][-_RECAP_LINES:],
        "hand": context["hand"] if user.mail_hand else [],
        "link": link,
    }


def _without_drawn_cards(snapshot: Snapshot) -> Snapshot:
    """The recap would otherwise name part of a hand that its owner keeps out of mail."""
    recent = [
        entry._replace(events=[Event.from_json(event).seen_by(None).as_json() for event in entry.events])
        for entry in snapshot.recent
    ]
    return snapshot._replace(recent=recent)


def _news(user: User, notice: Notice) -> dict[str, Any] | None:
    snapshot = Snapshot.load(notice.game_id) if notice.game_id else None
    if not snapshot:
        return None
    me, names = snapshot.player(user), {"names": story.opponents(snapshot.players, user)}
    terms = rules.summary(snapshot.rules, snapshot.turn_seconds, snapshot.rated)
    route, button, lines = "game", _("Open the table"), []
    if notice.kind == Kind.INVITED:
        sender = user.invitations.get(game_id=snapshot.id).inviter
        title, lines = _("%(name)s invites you to play UNO") % {"name": sender}, [terms, *rules.changes(snapshot.rules)]
        route, button = "invitation", _("See the invitation")
    elif notice.kind == Kind.DECLINED:
        title = _("An invitation to your table was declined")
        lines = [terms, _("You can invite somebody else, start with fewer players, or cancel the game.")]
    elif notice.kind == Kind.REMOVED:
        title, lines = _("The host removed you from a table"), [terms]
        return {"title": title, "lines": lines, "link": site_link("lobby"), "button": _("Find another game")}
    elif notice.kind == Kind.READY:
        title = _("Your table with %(names)s is ready") % names
        lines = [terms, _("The cards are dealt as soon as everyone is here.")]
    elif notice.kind == Kind.PASSED:
        title = _("You were passed in your game against %(names)s") % names
        lines = [_("Your time ran out, so the game went on without your move.")]
        if me and me.misses >= MAX_MISSES - 1:
            lines.append(_("That is two in a row. If you miss the next turn too, your seat is resigned."))
    elif notice.kind == Kind.RESIGNED:
        title = _("You are out of your game against %(names)s") % names
        lines = [_("You missed three turns in a row, so your seat was resigned.")]
    elif notice.kind == Kind.OVER:
        title = _("Game over against %(names)s") % names
        lines = [story.result(snapshot.view(me.number if me else None), [player.name for player in snapshot.players])]
        if me and me.misses >= MAX_MISSES:
            lines.append(_("You missed three turns in a row."))
        route, button = "replay", _("Watch the replay")
    else:
        expired = notice.kind == Kind.EXPIRED
        title = _("Your table expired before the deal") if expired else _("The host cancelled your table")
        return {"title": title, "lines": [terms], "link": site_link("lobby"), "button": _("Find another game")}
    return {"title": title, "lines": lines, "link": site_link(route, snapshot.id), "button": button}
