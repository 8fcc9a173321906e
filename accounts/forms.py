"""The forms of the settings page that concern the person rather than their play."""

from typing import Any

from django import forms
from django.conf import settings
from django.forms.renderers import TemplatesSetting
from django.utils.translation import gettext_lazy as _

from .models import User
from .reading import time_zones


class Renderer(TemplatesSetting):
    form_template_name = "forms/form.html"
    field_template_name = "forms/field.html"


class PreferencesForm(forms.ModelForm):  # type: ignore[type-arg]
    """Saves its own fields only, so that it cannot undo what another request wrote meanwhile."""

    def save(self, commit: bool = True) -> Any:
        self.instance.save(update_fields=self._meta.fields)
        return self.instance


class DisplayForm(PreferencesForm):
    language = forms.ChoiceField(label=_("Language"), choices=settings.LANGUAGES)
    time_zone = forms.ChoiceField(
        label=_("Time zone"), choices=lambda: [(zone, zone.replace("_", " ")) for zone in time_zones()]
    )

    class Meta:
        model = User
        fields = ("language", "time_zone", "theme", "confirm_moves")


class MailForm(PreferencesForm):
    digest_hour = forms.TypedChoiceField(
        label=_("Hour of the digest"), coerce=int, choices=[(hour, f"{hour:02}:00") for hour in range(24)]
    )

    class Meta:
        model = User
        fields = ("mail_mode", "digest_hour", "mail_hand")
        widgets = {"mail_mode": forms.RadioSelect}
        help_texts = {"mail_hand": _("Whoever has that mail can see your hand and play that one turn.")}
