"""Pending news in the admin."""

from django.contrib import admin

from accounts.admin import OutgoingAdmin
from games.notify.models import Delivery, Notice


@admin.register(Notice)
class NoticeAdmin(OutgoingAdmin):
    fields = list_display = ("kind", "person", "game", "due_at", "attempts", "error")
    list_select_related = ["user", "game"]
    list_filter = ["kind"]


@admin.register(Delivery)
class DeliveryAdmin(OutgoingAdmin):
    fields = list_display = ("person", "destination", "due_at", "attempts", "error")
    list_select_related = ["user", "destination"]
