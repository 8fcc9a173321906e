"""From the bytes of a file that anyone may have written to JSON values, within limits."""

import json
import unicodedata
from typing import Any, NoReturn

from .moves import gettext_noop
from .record_error import RecordError

MAX_RECORD_BYTES = 32 * 2**20
MAX_MOVES = 200_000
MAX_NESTING = 32
MAX_DIGITS = 15  # what every JSON reader holds exactly
MAX_BRACKETS = 3 * MAX_MOVES
MAX_COMMAS = 10 * MAX_MOVES

# Controls, lone surrogates and line separators; then the marks that reorder the text around them.
_UNSAFE_CATEGORIES = frozenset({"Cc", "Cs", "Zl", "Zp"})
_BIDI_CONTROLS = frozenset("\u202a\u202b\u202c\u202d\u202e\u2066\u2067\u2068\u2069")


class Ambiguous(dict[str, Any]):
    """An object that gives the key ``repeated`` twice. Whoever reads it refuses it, and so can say where it is."""

    repeated: str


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
    return shown + "..." * (len(text) > 30)


def load(data: bytes) -> Any:
    if len(data) > MAX_RECORD_BYTES:
        raise RecordError(gettext_noop("The file is larger than %(limit)s MiB."), {"limit": MAX_RECORD_BYTES >> 20})
    text = _decode(data)
    if not text or text.isspace():
        raise RecordError(gettext_noop("The file is empty."))
    # Counted before parsing: a file of tiny values costs many times its size in memory.
    if text.count("{") + text.count("[") > MAX_BRACKETS or text.count(",") > MAX_COMMAS:
        raise RecordError(
            gettext_noop("The file holds too many values. A record has at most %(limit)s moves."), {"limit": MAX_MOVES}
        )
    try:
        value = json.loads(text, object_pairs_hook=_object, parse_int=_integer, parse_constant=_constant)
    except json.JSONDecodeError as error:
        raise RecordError(
            gettext_noop("The file is not valid JSON: see line %(line)s, column %(column)s, at '%(text)s'."),
            {"line": error.lineno, "column": error.colno, "text": excerpt(text[error.pos :].partition("\n")[0])},
        ) from None
    except RecursionError:
        raise _too_deep() from None
    _check_nesting(value)
    return value


def _decode(data: bytes) -> str:
    try:
        return data.decode(json.detect_encoding(data)).lstrip("\ufeff")
    except UnicodeDecodeError as error:
        raise RecordError(
            gettext_noop("The file is not Unicode text: see byte %(byte)s. Save it as UTF-8."), {"byte": error.start}
        ) from None


def _object(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    fields = dict(pairs)
    if len(fields) == len(pairs):
        return fields
    ambiguous = Ambiguous(fields)
    for key, _ in pairs:
        if key not in fields:
            ambiguous.repeated = key
            break
        del fields[key]
    return ambiguous


def _integer(digits: str) -> int | float:
    # No field takes a float, so an overlong number is refused by name where it matters and ignored elsewhere.
    return int(digits) if len(digits) <= MAX_DIGITS else float("inf")


def _constant(name: str) -> NoReturn:
    raise RecordError(gettext_noop("The file is not valid JSON: %(name)s is not a number."), {"name": name})


def _check_nesting(value: Any) -> None:
    level = [value] if isinstance(value, dict | list) else []
    for _ in range(MAX_NESTING):
        level = [
            inner
            for outer in level
            for inner in (outer.values() if isinstance(outer, dict) else outer)
            if isinstance(inner, (dict, list))
        ]
    if level:
        raise _too_deep()


def _too_deep() -> RecordError:
    return RecordError(gettext_noop("The file is nested more than %(limit)s levels deep."), {"limit": MAX_NESTING})
