"""Where to take up a finished game, and against whom."""

from django import forms
from django.utils.translation import gettext_lazy as _

from games.models import BOT_NAMES

_NO_STEP = dict.fromkeys(("required", "invalid", "min_value"), _("Choose a move to play on from."))
_NO_SEAT = dict.fromkeys(("required", "invalid", "min_value"), _("Choose a seat that is still playing."))


class TryOutForm(forms.Form):
    step = forms.IntegerField(min_value=0, error_messages=_NO_STEP)
    seat = forms.IntegerField(min_value=0, error_messages=_NO_SEAT)
    level = forms.ChoiceField(required=False, choices=BOT_NAMES.items())

    def clean_level(self) -> str:
        return self.cleaned_data["level"] or "casual"
