"""The name and the picture by which a person is known at private tables."""

from typing import Any

from django import forms
from django.utils.html import format_html
from django.utils.translation import gettext_lazy as _

from accounts import avatars
from accounts.forms import PreferencesForm
from accounts.models import User
from accounts.names import shown_name
from games.display.avatars import picture


class NameField(forms.CharField):
    def __init__(self, **options: Any) -> None:
        widget = forms.TextInput({"autocomplete": "given-name", "enterkeyhint": "go", "dir": "auto"})
        super().__init__(label=_("Your name"), widget=widget, **options)
        self.error_messages["required"] = _("Type your name, so that the others know who you are.")

    def to_python(self, value: Any) -> str:
        return shown_name(value or "")


class GuestForm(forms.Form):
    name = NameField()
    # The browser fills this in.
    time_zone = forms.CharField(required=False, widget=forms.HiddenInput({"data-detect-zone": True}))

    def __init__(self, data: Any = None, needs_name: bool = True) -> None:
        super().__init__(data)
        self.fields["name"].required = needs_name
        # After a refusal, the reason takes the focus.
        self.fields["name"].widget.attrs["autofocus"] = data is None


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
            (key, format_html('{}<span class="unseen">{}</span>', picture(avatar), word))
            for key, (avatar, word) in choices.items()
        ]
