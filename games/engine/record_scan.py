"""Reading JSON while keeping only the parts that a record uses.

`json.loads` builds every value first, and a file of the largest allowed size can hold enough unused ones to need
twenty times as much memory. This checks the same syntax, and lets go of each unused value at once.
"""

import json
import re
import sys
from collections.abc import Iterator
from typing import Any, NamedTuple, NoReturn

from .moves import gettext_noop
from .record_error import RecordError

MAX_NESTING = 32
MAX_DIGITS = 15  # what every JSON reader holds exactly
_KEYS_COMPARED = 1000  # past so many in one object, only the keys that are used count as repeats
_ENTRIES_SHARED = 20_000

_SPACE = re.compile(r"[ \t\n\r]*")
# A short object with nothing nested, such as a move, which the standard decoder reads much faster.
# The group is atomic, since a possessive one matches too much before Python 3.11.5.
_FLAT_OBJECT = re.compile(r'\{(?>(?:[^"{}\[\]]{1,200}+|"[^"\\]{0,200}+"){0,100})\}')


class ListOf(NamedTuple):
    """A list of which at most `most` entries are allowed. One more is kept, to show that it is too long."""

    entry: "Shape"
    most: int


# What to keep of a value: these keys of an object, a list's entries, or (None) a plain value.
# An object or a list that stands where its shape expects something else is kept empty.
Shape = dict[str, "Shape"] | ListOf | None


class Ambiguous(dict[str, Any]):
    """An object that gives the key ``repeated`` twice. Whoever reads it refuses it, and so can say where it is."""

    repeated: str


class Scanner:
    def __init__(self, text: str) -> None:
        self.text, self.at = text, 0
        self.decoder = json.JSONDecoder(object_pairs_hook=list, parse_int=_integer, parse_constant=_constant)

    def document(self, shape: Shape) -> Any:
        """Raises ``JSONDecodeError`` as `json.loads` would."""
        value = self.value(shape, 0)
        if self.peek():
            self.fail()
        return value

    def value(self, shape: Shape, depth: int) -> Any:
        opening = self.peek()
        if opening not in ("{", "["):
            return self.decode()
        if depth == MAX_NESTING:
            raise RecordError(gettext_noop("The file is nested more than %(limit)s levels deep."), {"limit": depth})
        if opening == "[":
            return self.entries(shape if isinstance(shape, ListOf) else ListOf(None, -1), depth + 1)
        keys = shape if isinstance(shape, dict) else {}
        return _kept(self.decode() if _FLAT_OBJECT.match(self.text, self.at) else self.pairs(keys, depth + 1), keys)

    def entries(self, shape: ListOf, depth: int) -> list[Any]:
        kept: list[Any] = []
        distinct: dict[str, Any] = {}  # a long game repeats few moves, and one copy of each will do
        for _ in self.members("]"):
            entry = self.value(shape.entry, depth)
            if len(kept) > shape.most:
                continue
            if type(entry) is dict and len(distinct) < _ENTRIES_SHARED:
                entry = distinct.setdefault(repr(entry), entry)
            kept.append(entry)
        return kept

    def pairs(self, keys: dict[str, Shape], depth: int) -> Iterator[tuple[str, Any]]:
        for _ in self.members("}"):
            key = self.decode() if self.peek() == '"' else self.fail()
            if not self.take(":"):
                self.fail()
            yield key, self.value(keys.get(key), depth)

    def members(self, closing: str) -> Iterator[None]:
        """Stops at each member of the object or list that opens here, for the caller to read it."""
        self.at += 1
        if self.take(closing):
            return
        yield
        while self.take(","):
            yield
        if not self.take(closing):
            self.fail()

    def peek(self) -> str:
        space = _SPACE.match(self.text, self.at)
        assert space is not None
        self.at = space.end()
        return self.text[self.at : self.at + 1]

    def take(self, mark: str) -> bool:
        if found := self.peek() == mark:
            self.at += 1
        return found

    def decode(self) -> Any:
        value, self.at = self.decoder.raw_decode(self.text, self.at)
        return value

    def fail(self) -> NoReturn:
        raise json.JSONDecodeError("", self.text, self.at)


def _kept(pairs: Iterator[tuple[str, Any]], keys: dict[str, Shape]) -> dict[str, Any]:
    """The keys that are used, and the first of the others, for a message that names it."""
    fields: dict[str, Any] = {}
    seen: set[str] = set()
    repeated = unknown = None
    for key, value in pairs:
        if key in seen and repeated is None:
            repeated = key
        if key in keys or len(seen) < _KEYS_COMPARED:
            seen.add(key)
        if key in keys:
            fields[sys.intern(key)] = value  # one copy of each name for all the moves
        elif unknown is None:
            unknown, fields[key] = key, None
    if repeated is None:
        return fields
    ambiguous = Ambiguous(fields)
    ambiguous.repeated = repeated
    return ambiguous


def _integer(digits: str) -> int | float:
    # No field takes a float, so an overlong number is refused by name where it matters and ignored elsewhere.
    return int(digits) if len(digits) <= MAX_DIGITS else float("inf")


def _constant(name: str) -> NoReturn:
    raise RecordError(gettext_noop("The file is not valid JSON: %(name)s is not a number."), {"name": name})
