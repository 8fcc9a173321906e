"""Clubs in the admin."""

from django.contrib import admin, messages
from django.db.models import QuerySet
from django.http import HttpRequest
from django.utils.translation import gettext, gettext_lazy as _

from accounts.admin import ReadOnlyAdmin, person_column
from accounts.models import User
from games.clubs import members
from games.clubs.lock import locked_club
from games.clubs.models import Club


@admin.register(Club)
class ClubAdmin(ReadOnlyAdmin):
    fields = list_display = ("name", "id", "owned_by", "dealing", "deal_at", "stopped", "created_at", "closed_at")
    owned_by = person_column("owner")
    list_select_related = ["owner"]
    search_fields = ["=id", "name", "owner__username", "owner__shown_name"]
    ordering = ["-created_at"]
    actions = ["close"]

    def has_close_permission(self, request: HttpRequest) -> bool:
        return isinstance(request.user, User) and request.user.has_perm("games.change_club")

    @admin.action(description=_("Close these clubs"), permissions=["close"])
    def close(self, request: HttpRequest, queryset: QuerySet[Club]) -> None:
        club_ids = list(queryset.filter(closed_at=None).values_list("pk", flat=True))
        for club_id in club_ids:
            with locked_club(club_id) as club:
                members.close(club)
        messages.success(request, gettext("Clubs closed: %(count)d.") % {"count": len(club_ids)})
