"""Rows the site keeps for a while and then lets go."""

from django.db import models
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from accounts.models import Outgoing, User

from .game import Game, new_id


class Notice(Outgoing):
    """A piece of news for a person. It is put into words only when sent, if it still matters then.

    The fields below are the news, and never change. Those of `Outgoing` belong to its mail alone.
    """

    class Kind(models.TextChoices):
        INVITED = "invited"
        DECLINED = "declined"
        REMOVED = "removed"
        READY = "ready"
        TURN = "turn"
        AGAIN = "again"  # a turn that the player's own move gave them
        REMINDER = "reminder"
        WARNING = "warning"
        PASSED = "passed"
        RESIGNED = "resigned"
        OVER = "over"
        EXPIRED = "expired"
        CANCELLED = "cancelled"
        DIGEST = "digest"

    key = models.CharField(max_length=80, unique=True)
    kind = models.CharField(max_length=9, choices=Kind)
    game = models.ForeignKey(Game, models.CASCADE, null=True, blank=True, related_name="notices")
    turn_number = models.PositiveIntegerField(default=0)
    version = models.PositiveIntegerField(default=0)

    class Meta(Outgoing.Meta):
        verbose_name = _("pending game mail")
        verbose_name_plural = _("pending game mail")

    def __str__(self) -> str:
        return self.key


class Pulse(models.Model):
    """When a part of the site was last known to work."""

    name = models.CharField(primary_key=True, max_length=20)
    at = models.DateTimeField()
    # A server's: when the oldest move that it has not answered yet arrived, or else the same as `at`.
    answered_until = models.DateTimeField(null=True, blank=True)

    def __str__(self) -> str:
        return self.name


class Upload(models.Model):
    """A record somebody brought to watch. It is no Game, so no statistic can count it."""

    id = models.CharField(primary_key=True, max_length=12, default=new_id, editable=False)
    user = models.ForeignKey(User, models.CASCADE, related_name="uploads")
    zipped = models.BinaryField()
    created_at = models.DateTimeField(default=timezone.now)

    def __str__(self) -> str:
        return self.id
