"""The terms of a game: the clock, the pace and the rules."""

import json
from dataclasses import asdict, replace
from typing import Any

from django import forms
from django.utils.translation import gettext_lazy as _

from games import engine
from games.display import rules, times

DAY = 24 * 3600
MAX_TARGET = 2000
_CLOCKS = (30, 60, 300, 900, 3600, 4 * 3600, 12 * 3600, DAY, 2 * DAY, 3 * DAY, 7 * DAY)
_TARGETS = (0, 100, 200, 300, 500, 1000)


def _word(value: object) -> str:
    """An option's value as a form writes it."""
    return str(value).lower()


def words_of(rules: engine.Rules) -> dict[str, str]:
    return {name: _word(value) for name, value in asdict(rules).items()}


class TermsForm(forms.Form):
    """A game's clock, pace and rules. An option left empty follows the preset."""

    # The preset whose values the options showed. Without a script, they do not follow a change of preset.
    shown_preset = forms.ChoiceField(required=False, choices=rules.PRESET_NAMES.items(), widget=forms.HiddenInput)
    turn_seconds = forms.IntegerField(label=_("Time a turn"), min_value=30, max_value=7 * DAY, initial=DAY)
    brisk = forms.BooleanField(
        label=_("Brisk: forced moves play themselves"),
        help_text=_("The site draws, plays the drawn card and plays the only card, so the game waits far less."),
        required=False,
    )
    stand_ins = forms.BooleanField(
        label=_("A stand-in plays for whoever leaves the page"),
        help_text=_("For clocks under an hour. It starts after one missed turn, and stops when they are back."),
        required=False,
    )
    preset = forms.ChoiceField(required=False, choices=rules.PRESET_NAMES.items(), initial="house")

    def __init__(self, data: Any, initial: dict[str, Any]) -> None:
        super().__init__(data, initial=initial)
        self._offer("turn_seconds", {seconds: times.duration(seconds) for seconds in _CLOCKS})
        for name, option in rules.OPTIONS.items():
            words = {"label": option.label, "help_text": option.explanation, "required": False}
            values = _TARGETS if name == "target" else engine.CHOICES[name]
            choices = {_word(value): rules.value_name(name, value) for value in values}
            if name == "target":
                self.fields[name] = forms.IntegerField(min_value=0, max_value=MAX_TARGET, **words)  # type: ignore[arg-type]
                self._offer(name, choices)
            else:
                self.fields[name] = forms.ChoiceField(choices=choices.items(), **words)  # type: ignore[arg-type]

    def _offer(self, name: str, choices: dict[Any, str]) -> None:
        """Show the field as a list of the usual values. It still takes any in its range."""
        self.fields[name].widget = forms.Select(choices=list(choices.items()))

    def presets(self) -> list[tuple[str, Any, Any, str]]:
        """Each preset's key, name and description, and its options' values for the page's script."""
        return [
            (name, rules.PRESET_NAMES[name], rules.PRESET_LINES[name], json.dumps(words_of(preset)))
            for name, preset in engine.PRESETS.items()
        ]

    def options(self) -> list[forms.BoundField]:
        return [self[name] for name in rules.OPTIONS]

    def has_wrong_option(self) -> bool:
        return any(field.errors for field in self.options())

    def adjusted(self) -> bool:
        usual = words_of(engine.PRESETS.get(self["shown_preset"].value(), engine.HOUSE))
        return any(_word(field.value()) not in ("none", "", usual[field.name]) for field in self.options())

    def clean(self) -> dict[str, Any]:
        data = self.cleaned_data
        for name, shown in words_of(engine.PRESETS[data["shown_preset"]]).items() if data.get("shown_preset") else ():
            if name in data and _word(data[name]) == shown:
                data[name] = None if name == "target" else ""
        return data

    def chosen_rules(self, unless_named: engine.Rules = engine.HOUSE) -> engine.Rules:
        data = self.cleaned_data
        chosen = {name: v for name, values in engine.CHOICES.items() for v in values if _word(v) == data[name]}
        target = {} if data["target"] is None else {"target": data["target"]}
        return replace(engine.PRESETS.get(data["preset"], unless_named), **chosen, **target)  # type: ignore[arg-type]
