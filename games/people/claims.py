"""A lost guest asks for their place back, and somebody there says yes or no.

A yes never makes a login. It moves that one place to the asking browser, and the guest can take it back.
"""

import secrets
from datetime import datetime, timedelta
from typing import Any, NamedTuple

from django.db.models import Model, Q, QuerySet
from django.utils import timezone
from django.utils.translation import gettext as _

from accounts.entry import guests
from accounts.isolation import plain
from accounts.models import Block, User
from accounts.presence import ONLINE, is_online
from games.notify import news
from games.services.live import updates
from games.services.refusals import Refused, Stale, hold_active, limit_rate

from .models import Claim
from .places import Place, name_for

State = Claim.State
ASKER = "asker"  # in the asking browser's session
ASKS_A_DAY = 10  # for one guest's place
NEWS_FOR = timedelta(days=7)


class Question(NamedTuple):
    claim: Claim
    held_up: bool  # because the guest is asked first

    @property
    def details(self) -> list[str]:
        claim = self.claim
        return [part for part in (claim.where, claim.claimant and claim.claimant.called, claim.browser) if part]


def decider(place: Model, guest: User) -> User | None:
    """Who says yes or no: the first of the place's deciders with whom the guest has no block."""
    where = Place.of(place)
    if not (guest.is_guest and guest.is_active and any(one.user == guest for one in where.there())):
        return None
    avoided = {guest.pk, *guest.avoided()}
    return next((person for person in where.deciders() if person.is_active and person.pk not in avoided), None)


def on_offer(place: Model) -> list[Any]:
    """The guests whose names the place's link shows."""
    return [one for one in Place.of(place).there() if one.user and decider(place, one.user)]


def could_hold(place: Model, guest: User, person: User) -> bool:
    return person.is_active and guest.pk not in person.avoided() and Place.of(place).could_hold(person)


def decider_of(claim: Claim) -> User | None:
    """Who may answer the claim; ``None`` once it cannot be answered."""
    is_open = claim.state == State.ASKED and timezone.now() - claim.created_at < Claim.LASTS
    return decider(claim.place, claim.guest) if is_open else None


def ask(place: Any, number: int | None, claimant: User | None, asker: str, browser: str) -> Claim:
    """Ask for the guest's place whose row is ``number``. That replaces any other browser's open claim to it."""
    with Place.of(place).held():
        place.refresh_from_db()
        own: Claim | None = place.claims.filter(asker=asker).order_by("-pk").first()
        if own and own.state == State.GIVEN and claimant is None:  # a second tap, and the yes came between
            return own
        wanted = next((one for one in on_offer(place) if one.pk == number), None)
        if wanted is None or wanted.user is None:
            raise Stale(_("That name is no longer here."))
        if own and own.guest == wanted.user and decider_of(own):
            return own
        earlier = place.claims.filter(guest=wanted.user)
        limit_rate(earlier, ASKS_A_DAY, timedelta(days=1), _("A place can be asked for %(most)d times a day."))
        if claimant and not could_hold(place, wanted.user, claimant):
            raise Refused(_("You cannot ask for that place as %(name)s. Log out first.") % {"name": claimant})
        earlier.filter(state=State.ASKED).update(state=State.REPLACED)
        claim: Claim = place.claims.create(
            guest=wanted.user, name=plain(wanted), claimant=claimant, asker=asker, browser=browser
        )
        _show_anew(claim)
        news.tell_one(claim.guest, news.Kind.ASKED, claim=claim)
        if who := decider_of(claim):
            # Somebody who is on the site may answer there first.
            delay = ONLINE if is_online(who) or is_online(claim.guest) else timedelta()
            news.tell_one(who, news.Kind.ASKED, delay, claim=claim)
        return claim


def uncollected(asker: str) -> Claim | None:
    """Find a claim that was granted to this browser, which has not yet been logged in as its new guest."""
    given = Claim.objects.filter(asker=asker, state=State.GIVEN, claimant__is_active=True, claimant__last_login=None)
    return given.order_by("pk").last()


def questions_for(user: User, path: str = "") -> list[Question]:
    """What this person is asked, and their places that were given away: lately, or at this path. No path: all."""
    now = timezone.now()
    concerned = Q(guest=user) | Q(game__in=user.seats.values("game")) | Q(club__owner=user)
    asked = Q(concerned, state=State.ASKED, created_at__gt=now - Claim.LASTS)
    found = []
    for claim in Claim.objects.filter(asked | Q(guest=user, state=State.GIVEN)).select_related("guest").order_by("pk"):
        if claim.state == State.GIVEN and claim.answered_at:
            if now - claim.answered_at < NEWS_FOR or path in ("", claim.place.get_absolute_url()):
                found.append(Question(claim, held_up=False))
        elif claim.guest == user and not claim.guest_agreed and decider_of(claim):
            found.append(Question(claim, held_up=False))
        elif decider_of(claim) == user:
            found.append(Question(claim, held_up=waits_for_guest(claim)))
    return found


def waits_for_guest(claim: Claim) -> bool:
    return is_online(claim.guest) and not claim.guest_agreed


def answer(user: User, claim_id: int | None, yes: bool) -> Claim:
    over = Stale(_("That question is no longer open."))
    if (found := Claim.objects.filter(pk=claim_id or 0).first()) is None:
        raise over
    place = Place.of(found.place)
    with place.held() as tables:
        list(User.objects.select_for_update(no_key=True).filter(pk=found.guest_id))  # they may be signing up
        claim = Claim.objects.get(pk=found.pk)
        if claim.answered_by == user and claim.state == (State.GIVEN if yes else State.REFUSED):
            return claim  # a second tap
        if not (who := decider_of(claim)) or user not in (who, claim.guest):
            raise over
        _show_anew(claim)
        if not yes:
            _close(claim, State.REFUSED, user)
        elif user == claim.guest:
            claim.guest_agreed = True
            claim.save(update_fields=["guest_agreed"])
        elif waits_for_guest(claim):
            raise Stale(_("%(name)s is on the site, and is asked first.") % {"name": claim})
        else:
            claim.claimant = taker = _taker(claim)
            _close(claim, State.GIVEN, user)
            place.pass_on(tables, claim.guest, taker, name_for(claim.name, taker), by=user)
            updates.fetch_again([taker.pk])
            news.announce_waiting_turns(taker)
        return claim


def _taker(claim: Claim) -> User:
    guest, earlier = claim.guest, uncollected(claim.asker)
    taker = claim.claimant or (earlier.claimant if earlier else None)
    made = taker is None
    if taker is None:
        taker = guests.create(f"guest~{secrets.token_hex(8)}", guest.shown_name, guest.time_zone)
        taker.language, taker.last_seen = guest.language, guest.last_seen
    elif not could_hold(claim.place, guest, taker):
        raise Stale(_("%(name)s cannot have that place.") % {"name": taker})
    hold_active(taker)
    if taker.is_guest and (made or not taker.shown_name):
        taker.shown_name, (taker.avatar_color, taker.avatar_symbol) = guest.shown_name, guest.avatar
        taker.save(update_fields=["shown_name", "avatar_color", "avatar_symbol", "language", "last_seen"])
    # A new browser is no way round a block. The guest's own blocks are theirs alone to see.
    for block in Block.objects.filter(blocked=guest).exclude(user=taker):
        Block.objects.get_or_create(user_id=block.user_id, blocked=taker, defaults={"last_message": block.last_message})
    return taker


def _close(claim: Claim, state: Claim.State, by: User) -> None:
    claim.state, claim.answered_by, claim.answered_at = state, by, timezone.now()
    claim.save()


def _show_anew(claim: Claim) -> None:
    updates.fetch_again(person.pk for person in (claim.guest, decider(claim.place, claim.guest)) if person)


def given_away(guest: User) -> QuerySet[Claim]:
    return guest.claims_against.filter(state=State.GIVEN).order_by("pk")


def take_back(claim: Claim) -> set[User]:
    """Return the place to its guest, also from anybody whom it has been passed on to. Give all who had held it."""
    place = Place.of(claim.place)
    with place.held() as tables:
        still_given = Claim.objects.filter(place.claims_within(tables), state=State.GIVEN).order_by("pk")
        holders: list[User] = []
        for one in still_given.filter(pk__gte=claim.pk):
            if one.claimant and (one == claim or one.guest in holders):
                holders.append(one.claimant)
                still_given.filter(pk=one.pk).update(state=State.TAKEN_BACK, taken_back_at=timezone.now())
        for holder in (holder for holder in holders if holder != claim.guest):
            place.pass_on(tables, holder, claim.guest, name_for(claim.name, claim.guest), by=None)
        updates.fetch_again(person.pk for person in (claim.guest, *holders))
        news.announce_waiting_turns(claim.guest)
        return set(holders)


def take_all_back(guest: User) -> set[User]:
    return {holder for claim in given_away(guest) for holder in take_back(claim)}


def forget_old(now: datetime) -> None:
    """Delete old claims, except those that were given, which their guest could still take back."""
    Claim.objects.exclude(state=State.GIVEN).filter(created_at__lt=now - timedelta(days=90)).delete()
