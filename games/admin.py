from django.contrib import admin
from django.urls import reverse
from django.utils.html import format_html
from django.utils.translation import gettext_lazy as _

from accounts.admin import ReadOnlyAdmin, person_column

from .models import Game, LoggedMove, Seat


class SeatInline(admin.TabularInline):  # type: ignore[type-arg]
    model = Seat
    fields = readonly_fields = ("number", "person", "bot", "misses", "won", "rating")
    person = person_column("user")
    can_delete = False
    max_num = 0


# An admin is usually a player too, so these pages show no seed, hand, drawn card or standing order.
@admin.register(Game)
class GameAdmin(ReadOnlyAdmin):
    list_display = ("id", "status", "hosted_by", "size", "turn_seconds", "version", "deadline", "created_at")
    list_filter = ["status", "public", "rated"]
    list_select_related = ["host"]
    search_fields = ["=id", "seats__user__username", "seats__user__shown_name"]
    fields = (*list_display, "public", "rated", "options", "seed_sha256", "waits_for", "due_at", "finished_at", "moves")
    hosted_by, waits_for = person_column("host"), person_column("on_turn")
    inlines = [SeatInline]

    @admin.display(description=_("moves"))
    def moves(self, game: Game) -> str:
        log = reverse("admin:games_loggedmove_changelist")
        return format_html('<a href="{}?game__id__exact={}">{}</a>', log, game.pk, game.version)


@admin.register(LoggedMove)
class LogAdmin(ReadOnlyAdmin):
    fields = list_display = ("game", "number", "move")
    list_select_related = ["game"]
    ordering = ["-pk"]
    show_full_result_count = False
    linked_filters = ("game__id",)
