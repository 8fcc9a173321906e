"""The forms of the settings page that concern the person rather than their play."""

from typing import Any

from django import forms
from django.conf import settings
from django.core.validators import validate_email
from django.forms.renderers import TemplatesSetting
from django.utils.translation import get_language, gettext, gettext_lazy as _

from . import typed
from .localize import reported_zone, time_zones
from .models import User


class Renderer(TemplatesSetting):
    form_template_name = "forms/form.html"
    field_template_name = "forms/field.html"


class AddressField(forms.EmailField):
    def __init__(self, **options: Any) -> None:
        # A browser would refuse a pasted `Ana <ana@example.org>` in a field of the type `email`.
        keyboard = {"inputmode": "email", "autocomplete": "email", "autocapitalize": "none", "spellcheck": "false"}
        super().__init__(label=_("Email"), max_length=254, widget=forms.TextInput(keyboard), **options)

    def to_python(self, value: Any) -> str:
        return typed.address(value or "")

    def validate(self, value: str) -> None:
        super().validate(value)
        if not value.isascii():  # Django would let through a domain that IDNA does not allow
            raise forms.ValidationError(validate_email.message, "invalid")


class AddressForm(forms.Form):
    email = AddressField()
    password = forms.CharField(
        label=_("Your password"), strip=False, widget=forms.PasswordInput({"autocomplete": "current-password"})
    )

    def __init__(self, user: User, data: Any, ask_password: bool) -> None:
        super().__init__(data)
        self.user = user
        if not ask_password:
            del self.fields["password"]

    def clean_email(self) -> str:
        address: str = self.cleaned_data["email"]
        if address == self.user.email:
            raise forms.ValidationError(gettext("That is already your address."))
        return address

    def clean_password(self) -> None:
        if not self.user.check_password(self.cleaned_data["password"]):
            raise forms.ValidationError(gettext("That is not your password."))


class PreferencesForm(forms.ModelForm):  # type: ignore[type-arg]
    def chosen(self) -> dict[str, Any]:
        """The fields of the person that this form sets."""
        return self.cleaned_data


class DisplayForm(PreferencesForm):
    language = forms.ChoiceField(label=_("Language"), choices=settings.LANGUAGES)
    time_zone = forms.ChoiceField(
        label=_("Time zone"), choices=lambda: [(zone, zone.replace("_", " ")) for zone in time_zones()]
    )

    class Meta:
        model = User
        fields = ("language", "time_zone", "theme", "confirm_moves", "auto_next")

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.initial["language"] = get_language()  # also for somebody who has never chosen one

    def clean_time_zone(self) -> str:
        return reported_zone(self.cleaned_data["time_zone"])


class SharingForm(PreferencesForm):
    class Meta:
        model = User
        fields = ("switches_freely",)
        help_texts = {"switches_freely": _("Whoever holds that device can then play and chat as you.")}


class MailForm(PreferencesForm):
    digest_hour = forms.TypedChoiceField(
        label=_("Hour of the digest"), coerce=int, choices=[(hour, f"{hour:02}:00") for hour in range(24)]
    )

    class Meta:
        model = User
        fields = ("mail_mode", "digest_hour", "mail_hand")
        widgets = {"mail_mode": forms.RadioSelect}
        help_texts = {
            "mail_hand": _("Whoever has that mail can see your hand and play, until somebody else takes a turn.")
        }
