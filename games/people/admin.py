"""Reported messages in the admin."""

from django.contrib import admin, messages
from django.db.models import QuerySet
from django.http import HttpRequest
from django.utils.translation import gettext, gettext_lazy as _

from accounts.admin import ReadOnlyAdmin, person_column, suspend
from accounts.models import User
from games.people.models import Report


@admin.register(Report)
class ReportAdmin(ReadOnlyAdmin):
    fields = list_display = ("message", "author", "reported_by", "created_at", "handled")
    list_select_related = ["message__user", "reporter"]
    list_filter = ["handled"]
    actions = ["suspend_authors", "mark_handled"]
    author, reported_by = person_column("message.user", _("author")), person_column("reporter")

    def has_suspend_permission(self, request: HttpRequest) -> bool:
        return isinstance(request.user, User) and request.user.has_perm("accounts.change_user")

    @admin.action(description=_("Suspend the authors"), permissions=["suspend"])
    def suspend_authors(self, request: HttpRequest, queryset: QuerySet[Report]) -> None:
        suspend(request, User.objects.filter(pk__in=queryset.values("message__user")))
        self.mark_handled(request, queryset.filter(message__user__is_active=False))

    @admin.action(description=_("Mark as handled"), permissions=["suspend"])
    def mark_handled(self, request: HttpRequest, queryset: QuerySet[Report]) -> None:
        count = queryset.update(handled=True)
        messages.success(request, gettext("Reports marked as handled: %(count)d.") % {"count": count})
