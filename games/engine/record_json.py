"""From the bytes of a file that anyone may have written to JSON values, within limits."""

import json
import unicodedata
from typing import Any

from .moves import gettext_noop
from .record_error import RecordError
from .record_scan import Scanner, Shape

MAX_RECORD_BYTES = 32 * 2**20
MAX_MOVES = 200_000
MAX_BRACKETS = 3 * MAX_MOVES
MAX_COMMAS = 10 * MAX_MOVES

# Controls, lone surrogates and line separators; then the marks that reorder the text around them.
_UNSAFE_CATEGORIES = frozenset({"Cc", "Cs", "Zl", "Zp"})
_BIDI_CONTROLS = frozenset("\u202a\u202b\u202c\u202d\u202e\u2066\u2067\u2068\u2069")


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


def load(data: bytes, shape: Shape) -> Any:
    if len(data) > MAX_RECORD_BYTES:
        raise RecordError(gettext_noop("The file is larger than %(limit)s MiB."), {"limit": MAX_RECORD_BYTES >> 20})
    text = _decode(data)
    if not text or text.isspace():
        raise RecordError(gettext_noop("The file is empty."))
    # Counted before parsing: each value takes time, however tiny it is.
    if text.count("{") + text.count("[") > MAX_BRACKETS or text.count(",") > MAX_COMMAS:
        raise RecordError(
            gettext_noop("The file holds too many values. A record has at most %(limit)s moves."), {"limit": MAX_MOVES}
        )
    try:
        return Scanner(text).document(shape)
    except json.JSONDecodeError as error:
        there = text[error.pos : error.pos + 100].partition("\n")[0]
        raise RecordError(
            gettext_noop("The file is not valid JSON: see line %(line)s, column %(column)s, at '%(text)s'."),
            {"line": error.lineno, "column": error.colno, "text": excerpt(there)},
        ) from None


def _decode(data: bytes) -> str:
    try:
        return data.decode(json.detect_encoding(data)).lstrip("\ufeff")
    except UnicodeDecodeError as error:
        raise RecordError(
            gettext_noop("The file is not Unicode text: see byte %(byte)s. Save it as UTF-8."), {"byte": error.start}
        ) from None
