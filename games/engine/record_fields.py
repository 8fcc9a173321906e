"""Checks of a record's fields, and the error that they raise. Every refusal names its field."""

import json
import unicodedata
from collections import Counter
from collections.abc import Collection, Sequence
from typing import Any, TypeVar

from .cards import FACE, Card
from .moves import gettext_noop

_T = TypeVar("_T")

MAX_NUMBER = 10**15 - 1  # what every JSON reader holds exactly
MISSING: Any = object()

# Controls, lone surrogates and line separators; then the marks that reorder the text around them.
_UNSAFE_CATEGORIES = frozenset({"Cc", "Cs", "Zl", "Zp"})
_BIDI_CONTROLS = frozenset("\u202a\u202b\u202c\u202d\u202e\u2066\u2067\u2068\u2069")


class RecordError(ValueError):
    """A file that is no record (``move`` is ``None``), or a record whose move number ``move``, from 0, is illegal.

    ``str(error)`` is the reason in English; ``gettext(error.template) % error.params`` is the same in translation.
    """

    def __init__(self, template: str, params: dict[str, Any] | None = None, move: int | None = None) -> None:
        self.template, self.params, self.move = template, params or {}, move
        super().__init__(template, self.params, move)

    def __str__(self) -> str:
        return self.template % self.params


def printable(text: str) -> str:
    r"""The text with U+FFFD for each character that would upset a terminal, a database or an encoder.

    >>> printable("Zo\xeb\x1b[2J") == "Zo\xeb\ufffd[2J"
    True
    """
    return "".join(
        "\ufffd" if char in _BIDI_CONTROLS or unicodedata.category(char) in _UNSAFE_CATEGORIES else char
        for char in text
    )


def excerpt(text: str) -> str:
    """The beginning of a text for a message, with invisible characters made visible."""
    shown = "".join(char if char.isprintable() else ascii(char)[1:-1] for char in text[:30])
    return shown + "..." if len(text) > 30 else shown


class _Ambiguous(dict[str, Any]):
    """An object that gives the key ``repeated`` twice. `check_keys` refuses it, and can say where it is."""

    repeated: str


def json_object(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    """A JSON object as a dictionary, marked if it gives a key twice."""
    fields = dict(pairs)
    if len(fields) < len(pairs):
        fields = _Ambiguous(fields)
        [(fields.repeated, _)] = Counter(key for key, _ in pairs).most_common(1)
    return fields


def wrong(value: Any, field: str, template: str, **params: Any) -> RecordError:
    if value is MISSING:
        return RecordError(gettext_noop('"%(field)s" is missing.'), {"field": field})
    return RecordError(template, {"field": field, "found": _found(value), **params})


def _found(value: Any) -> str:
    """The value as JSON spells it, so that "1" and 1.0 can be told from 1."""
    if isinstance(value, str):
        return f'"{excerpt(value)}"'
    return "[...]" if isinstance(value, list) else "{...}" if isinstance(value, dict) else excerpt(json.dumps(value))


def check_keys(fields: dict[str, Any], prefix: str = "", known: Collection[str] | None = None) -> None:
    """Refuse a key given twice and, if only some are ``known``, any other."""
    if isinstance(fields, _Ambiguous):
        raise RecordError(gettext_noop('"%(field)s" is given twice.'), {"field": prefix + excerpt(fields.repeated)})
    if known is not None:
        for key in fields:
            if key not in known:
                raise RecordError(
                    gettext_noop('"%(field)s" is unknown. The choices are: %(choices)s.'),
                    {"field": prefix + excerpt(key), "choices": ", ".join(known)},
                )


def section(value: Any, field: str, known: Collection[str]) -> dict[str, Any]:
    if not isinstance(value, dict):
        raise wrong(value, field, gettext_noop('"%(field)s" must be a JSON object.'))
    check_keys(value, f"{field}.", known)
    return value


def items(value: Any, field: str, least: int, most: int) -> list[Any]:
    if isinstance(value, list) and least <= len(value) <= most:
        return value
    if least == most:
        raise wrong(value, field, gettext_noop('"%(field)s" must be a list of %(count)s entries.'), count=most)
    template = gettext_noop('"%(field)s" must be a list of %(least)s to %(most)s entries.')
    raise wrong(value, field, template, least=least, most=most)


def number(value: Any, field: str, most: int = MAX_NUMBER) -> int:
    if type(value) is int and 0 <= value <= most:
        return value
    template = gettext_noop('"%(field)s" is %(found)s but must be a whole number from 0 to %(most)s.')
    raise wrong(value, field, template, most=most)


def text(value: Any, field: str, most: int) -> str:
    if isinstance(value, str) and len(value) <= most:
        return value
    raise wrong(value, field, gettext_noop('"%(field)s" must be text of at most %(most)s characters.'), most=most)


def choice(value: Any, field: str, choices: Sequence[_T]) -> _T:
    for option in choices:
        # Python holds 1, 1.0 and True equal; the format does not.
        if type(value) is type(option) and value == option:
            return option
    listed = ", ".join(str(option).lower() for option in choices)
    raise wrong(value, field, gettext_noop('"%(field)s" is %(found)s but must be one of: %(choices)s.'), choices=listed)


def card(value: Any, field: str) -> Card:
    if isinstance(value, str) and value in FACE:
        return value
    template = gettext_noop('"%(field)s" is %(found)s but must name a card, such as red-5, green-skip or wild4.')
    raise wrong(value, field, template)
