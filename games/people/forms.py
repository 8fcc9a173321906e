"""The forms for chat and for a person's settings."""

from datetime import date, datetime, time, timedelta
from typing import Any

from django import forms
from django.http import QueryDict
from django.utils import timezone
from django.utils.html import format_html
from django.utils.translation import gettext, gettext_lazy as _

from accounts import avatars
from accounts.forms import PreferencesForm
from accounts.models import User
from accounts.sleep import MAX_SLEEP, Sleep
from games.forms.names import NameField
from games.people import chat

MAX_AWAY_DAYS = 90


class SleepForm(PreferencesForm):
    class Meta:
        model = User
        fields = ("sleep_start", "sleep_end")
        widgets = {name: forms.TimeInput({"type": "time"}, "%H:%M") for name in fields}

    def clean(self) -> dict[str, Any]:
        start, end = self.cleaned_data.get("sleep_start"), self.cleaned_data.get("sleep_end")
        if not self.errors and (start is None) != (end is None):
            raise forms.ValidationError(gettext("Give both times, or leave both empty."))
        if start is not None and end is not None and Sleep("UTC", start, end).length > MAX_SLEEP:
            raise forms.ValidationError(gettext("Sleeping hours can be at most 12 a day."))
        return self.cleaned_data

    def chosen(self) -> dict[str, Any]:
        return self.cleaned_data | {"asked_about_sleep": True}


class AwayForm(forms.Form):
    last_day = forms.DateField(
        label=_("My last day away"), required=False, widget=forms.DateInput({"type": "date"}, "%Y-%m-%d")
    )
    stand_in_after = forms.TypedChoiceField(
        label=_("The stand-in moves"),
        required=False,
        coerce=int,
        empty_value=None,
        choices=[("", _("At my deadline")), (3600, _("After an hour")), (0, _("At once"))],
    )

    def __init__(self, data: Any = None, *, instance: User) -> None:
        last_day = timezone.localdate(instance.away_until - timedelta(seconds=1)) if instance.away_until else None
        initial = {"last_day": last_day if instance.is_away else None, "stand_in_after": instance.stand_in_after}
        super().__init__(data, initial=initial)
        self.user = instance

    def clean_last_day(self) -> date | None:
        day: date | None = self.cleaned_data["last_day"]
        if day is None or not 0 <= (day - timezone.localdate()).days <= MAX_AWAY_DAYS:
            raise forms.ValidationError(gettext("Choose a day in the next %(days)d days.") % {"days": MAX_AWAY_DAYS})
        return day

    def chosen(self) -> dict[str, Any]:
        day = self.cleaned_data["last_day"]
        return {
            "away_until": datetime.combine(day + timedelta(days=1), time(), self.user.zone),
            "stand_in_after": self.cleaned_data["stand_in_after"],
        }


def as_shown(form: forms.Form) -> QueryDict:
    """What a browser sends when this form comes back untouched."""
    data = QueryDict(mutable=True)
    for field in form:
        value = "on" if field.value() is True else field.field.widget.format_value(field.value())
        data.setlist(field.name, value if isinstance(value, list) else [value or ""])
    return data


def with_edits(stored: forms.Form, shown: QueryDict, posted: QueryDict) -> QueryDict:
    """Lay what a person changed on a page over what is stored now, so that an old tab undoes nothing newer."""
    data = as_shown(stored)
    for name, field in stored.fields.items():
        was, sent = _values(shown, name), _values(posted, name)
        if isinstance(field, forms.MultipleChoiceField):  # each tick is a setting of its own
            kept = [value for value in data.getlist(name) if value not in was - sent]
            data.setlist(name, [*kept, *sorted(sent - was - set(kept))])
        elif sent != was:
            data.setlist(name, posted.getlist(name))
    return data


def differ(form: forms.Form, one: QueryDict, other: QueryDict) -> bool:
    return any(_values(one, name) != _values(other, name) for name in form.fields)


def _values(data: QueryDict, name: str) -> set[str]:
    return set(data.getlist(name)) - {""}


class ChatForm(forms.Form):
    text = forms.CharField(max_length=chat.MAX_LENGTH, error_messages={"required": _("Type a message first.")})

    def clean_text(self) -> str:
        return " ".join(self.cleaned_data["text"].split())


class NameForm(PreferencesForm):
    shown_name = NameField(required=False)
    avatar_color = forms.ChoiceField(label=_("Colour"), widget=forms.RadioSelect)
    avatar_symbol = forms.ChoiceField(label=_("Symbol"), widget=forms.RadioSelect)

    class Meta:
        model = User
        fields = ("shown_name", "avatar_color", "avatar_symbol")

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        mine = self.instance.avatar
        self.initial["avatar_color"], self.initial["avatar_symbol"] = mine
        self._offer("avatar_color", {key: (mine._replace(color=key), word) for key, word in avatars.COLORS.items()})
        self._offer("avatar_symbol", {key: (mine._replace(symbol=key), word) for key, word in avatars.SYMBOLS.items()})
        # An account falls back on its username. A guest has nothing else.
        self.fields["shown_name"].required = self.instance.is_guest and bool(self.instance.shown_name)

    def _offer(self, name: str, choices: dict[str, tuple[avatars.Avatar, Any]]) -> None:
        self.fields[name].choices = [  # type: ignore[attr-defined]
            (key, format_html('{}<span class="unseen">{}</span>', avatars.picture(avatar), word))
            for key, (avatar, word) in choices.items()
        ]
