"""What notices hear of, and what they add to pages."""

from datetime import datetime, timedelta
from typing import Any

from allauth.account.signals import password_changed, password_reset, password_set
from django.contrib.auth.signals import user_logged_in, user_logged_out
from django.db.models import F
from django.db.models.signals import post_save, pre_save
from django.dispatch import receiver
from django.http import HttpRequest

from accounts.entry import sharers
from accounts.entry.devices import this_device
from accounts.mail import outbox
from accounts.models import User
from accounts.sessions import logged_in
from games import hooks
from games.models import SLOW_CLOCK, Game, Seat, Status
from games.services.sweep.registry import SWEEPS, Sweep
from games.snapshot import Snapshot

from . import admin, deliveries, destinations, news, reach  # noqa: F401
from .models import Delivery, Notice
from .transports import by_mail, by_push, by_webhook
from .views.destinations import reach_of, say_if_silenced

# Longer than any turn or waiting table lives, since a notice's row is what stops it being sent twice.
KEPT = timedelta(days=90)
# A change in any of these can make a person reachable, or make a stand-in's turn theirs again.
_BEARS_ON_NEWS = {"is_active", "mail_mode", "away_until", "stand_in_after"}
_IN_LINKS = {"email", "password", "link_salt"}

SWEEPS.append(Sweep("sweep_push", by_push.sweep, outbox.SWEEP_SECONDS, lanes=2))
SWEEPS.append(Sweep("sweep_webhooks", by_webhook.sweep, outbox.SWEEP_SECONDS, lanes=2))
SWEEPS.append(Sweep("sweep_mail", by_mail.sweep, outbox.SWEEP_SECONDS, lanes=3))
hooks.news.listen(lambda game, people, kind: news.tell(game, people, news.Kind(kind)))
hooks.turn_began.listen(news.turn_began)
hooks.read_ahead.listen(news.read_ahead)
hooks.time_runs_low.listen(lambda game, user: news.tell(game, [user], news.urgency(game)))
hooks.looked_away.listen(deliveries.stop_holding)
hooks.fill(
    styles="notify/styles.html",
    table_scripts="notify/script.html",
    my_games_scripts="notify/script.html",
    table_warning="notify/table_warning.html",
    table_telling="notify/table_telling.html",
    my_games_warning="notify/my_games_warning.html",
    my_games_telling="notify/my_games.html",
)


@hooks.news_outdated.listen
def _let_it_be_told_again(game: Game, which: hooks.Facts) -> None:
    game.notices.filter(**which).delete()


@hooks.time_credited.listen
def _announce_turns_that_outlast_an_absence(since: datetime, _back: datetime) -> None:
    for user in User.objects.filter(away_until__gt=since, turns__deadline__gte=F("away_until")).distinct():
        news.announce_waiting_turns(user)


@hooks.preferences_changed.listen
def _reconsider(user: User, _changed: set[str]) -> None:
    by_mail.reconsider(user)
    deliveries.reconsider(user.pk)


@hooks.tidy.listen
def _forget_old_news(now: datetime) -> None:
    Notice.objects.filter(created_at__lt=now - KEPT, due_at=None).delete()
    Delivery.objects.filter(created_at__lt=now - KEPT).delete()


@hooks.table_page.listen
def _at_a_table(request: HttpRequest, snapshot: Snapshot, seat: Seat | None) -> hooks.Facts:
    if not seat or seat.game.finished_at or snapshot.practice:
        return {}
    if snapshot.position and seat.number not in snapshot.view(None).playing:  # no turn will come
        return {}
    alone = snapshot.against_bots and snapshot.status != Status.WAITING
    return {} if alone else {"reach": reach_of(request)}


@hooks.my_games_page.listen
def _on_my_games(request: HttpRequest) -> hooks.Facts:
    user = logged_in(request)
    going_on = user.seats.filter(game__status__in=(Status.WAITING, Status.PLAYING), game__practice=False)
    return {
        "reach": reach_of(request),
        "no_slow_games": not going_on.filter(game__turn_seconds__gte=SLOW_CLOCK).exists(),
        "mail_servers_refusal": reach.mail_servers_refusal() if user.is_staff else "",
    }


@receiver([user_logged_in, user_logged_out])
def _forget_device(request: HttpRequest, signal: object, user: User | None, **_: Any) -> None:
    """Stop this browser's notifications, unless they are for somebody who still uses it."""
    if device := this_device(request):
        staying = {*sharers.here(request), user} - ({user} if signal is user_logged_out else set())
        destinations.forget_device(device, unless_of=staying)


@receiver(pre_save, sender=User)
def _remove_destinations(instance: User, **_: Any) -> None:
    """Remove devices and webhook at a new password, since a thief may have set them up. A guest's first is not new."""
    # Django keeps a new password in `_password` until it has been saved.
    if getattr(instance, "_password", None) and User.objects.filter(pk=instance.pk, is_guest=False).exists():
        vars(instance)["destinations_removed"] = destinations.remove_all(instance)


@receiver([password_changed, password_reset, password_set])
def _say_so(request: HttpRequest, user: User, **_: Any) -> None:
    say_if_silenced(request, getattr(user, "destinations_removed", 0))


@receiver(post_save, sender=User)
def _announce_waiting_turns(instance: User, created: bool, raw: bool, update_fields: Any, **_: Any) -> None:
    links_ended = bool(_IN_LINKS.intersection(update_fields or ()) or getattr(instance, "_password", None))
    bears_on_news = links_ended or update_fields is None or _BEARS_ON_NEWS.intersection(update_fields)
    if instance.is_active and bears_on_news and not (created or raw):
        news.announce_waiting_turns(instance, links_ended)
