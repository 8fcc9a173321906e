from operator import attrgetter
from typing import Any

from django.contrib import admin, messages
from django.contrib.auth import admin as auth_admin
from django.contrib.auth.forms import UserChangeForm
from django.db.models import QuerySet
from django.http import HttpRequest
from django.utils import timezone
from django.utils.translation import gettext, gettext_lazy as _

from .entry import addresses
from .forms import AddressField
from .models import Letter, User


def suspend(request: HttpRequest, users: QuerySet[User]) -> None:
    for user in users:
        named = {"name": user.for_admin}
        if user.is_superuser:
            messages.warning(request, gettext("%(name)s is a superuser, and was not suspended.") % named)
        elif not user.is_active:
            messages.info(request, gettext("%(name)s was already suspended.") % named)
        else:
            _set_active(user, False)
            messages.success(request, gettext("%(name)s is suspended.") % named)


def _set_active(user: User, active: bool) -> None:
    # One by one, because saving is what closes a person's sockets and tells their tables.
    user.is_active = active
    user.save(update_fields=["is_active"])


def person_column(path: str, label: Any = None) -> Any:
    """A column for the person at this path from a row, which tells a guest from an account of the same name."""

    @admin.display(description=label or path.replace("_", " "), ordering=path.replace(".", "__"), empty_value="-")
    def column(_admin: Any, row: Any) -> str | None:
        person = attrgetter(path)(row)
        return person.for_admin if person else None

    return column


class UserForm(UserChangeForm):  # type: ignore[type-arg]
    email = AddressField(required=False)

    def clean_email(self) -> str:
        address: str = self.cleaned_data["email"]
        if address != self.instance.email:
            addresses.need_free(address)
        return address


class DiscreetAdmin(admin.ModelAdmin):  # type: ignore[type-arg]
    """An admin that allows only the filters on its page, since others could spell out a secret letter by letter."""

    linked_filters: tuple[str, ...] = ()

    def lookup_allowed(self, lookup: str, value: str, request: HttpRequest | None = None) -> bool:
        return lookup in [f"{name}__exact" for name in (*self.list_filter, *self.linked_filters)] and "\0" not in value

    def get_object(self, request: HttpRequest, object_id: str, from_field: str | None = None) -> Any:
        # PostgreSQL fails on a NUL instead of finding nothing.
        return None if "\0" in object_id else super().get_object(request, object_id, from_field)


class ReadOnlyAdmin(DiscreetAdmin):
    def has_add_permission(self, request: HttpRequest) -> bool:
        return False

    def has_change_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        return False

    def has_delete_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        return False


class OutgoingAdmin(ReadOnlyAdmin):
    person = person_column("user")
    list_select_related = ["user"]
    actions = ["retry"]

    def get_queryset(self, request: HttpRequest) -> QuerySet[Any]:
        return super().get_queryset(request).filter(due_at__isnull=False)

    @admin.action(description=_("Try again now"))
    def retry(self, request: HttpRequest, queryset: QuerySet[Any]) -> None:
        count = queryset.exclude(error="").update(due_at=timezone.now())
        messages.success(request, gettext("Failed messages that are being tried again: %(count)d.") % {"count": count})


@admin.register(Letter)
class LetterAdmin(OutgoingAdmin):
    # Not the text: it holds the key to somebody's account.
    fields = list_display = ("subject", "person", "address", "due_at", "attempts", "error")


@admin.register(User)
class UserAdmin(DiscreetAdmin, auth_admin.UserAdmin):  # type: ignore[type-arg]
    form = UserForm
    list_display = ("name", "is_guest", "email", "is_active", "is_staff", "last_seen", "date_joined")
    list_filter = ["is_active", "is_staff", "is_guest"]
    search_fields = ["username", "name_key", "shown_name", "email"]
    readonly_fields = ["shown_name", "last_seen", "date_joined", "language", "time_zone"]
    fieldsets = [
        (None, {"fields": ["username", "password", "email", "mail_mode", *readonly_fields]}),
        (_("Permissions"), {"fields": ["is_active", "is_staff", "is_superuser", "groups"]}),
    ]
    actions = ["suspend_accounts", "restore_accounts"]

    @admin.display(description=_("Player"))
    def name(self, user: User) -> str:
        return user.for_admin

    def get_readonly_fields(self, request: HttpRequest, obj: User | None = None) -> Any:
        return ["name", *self.readonly_fields]

    def get_queryset(self, request: HttpRequest) -> QuerySet[User]:
        return super().get_queryset(request).filter(deleted=False)

    def get_fieldsets(self, request: HttpRequest, obj: User | None = None) -> Any:
        if obj and obj.is_guest:
            return [(None, {"fields": ["name", "is_active", *self.readonly_fields]})]
        return super().get_fieldsets(request, obj)

    def has_delete_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        return False  # other people's games refer to the row

    def save_model(self, request: HttpRequest, obj: User, form: Any, change: bool) -> None:
        super().save_model(request, obj, form, change)
        if "email" in form.changed_data and not obj.is_guest:
            addresses.put_in_use(obj, obj.email)
            if obj.email and not obj.address_confirmed():
                addresses.send_link(obj, obj.email)
                messages.info(request, gettext("We sent a confirmation link to %(email)s.") % {"email": obj.email})

    @admin.action(description=_("Suspend these accounts"), permissions=["change"])
    def suspend_accounts(self, request: HttpRequest, queryset: QuerySet[User]) -> None:
        suspend(request, queryset)

    @admin.action(description=_("Lift the suspension"), permissions=["change"])
    def restore_accounts(self, request: HttpRequest, queryset: QuerySet[User]) -> None:
        for user in queryset:
            _set_active(user, True)
            messages.success(request, gettext("%(name)s can log in again.") % {"name": user.for_admin})
