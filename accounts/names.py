"""What may be a username or a shown name, and when two names are the same."""

import re
import unicodedata
from functools import lru_cache

from django.core.exceptions import ValidationError
from django.utils.translation import gettext as _

from .typed import JOINERS, line

MAX_LENGTH, MAX_SHOWN_LENGTH = 24, 40
# Unicode counts these fillers and selectors as letters, marks or symbols, though they show nothing.
_BLANK = re.compile("[\u034f\u115f\u1160\u17b4\u17b5\u180b-\u180f\u2800\u3164\ufe00-\ufe0f\uffa0\U000e0100-\U000e01ef]")
# `a` stands for a letter or digit, and `m` for a mark. A taller pile of marks would cover the line above.
_SHAPE = re.compile(r"am{0,4}(am{0,4}|[.-])*")
# Letters whose mark Unicode does not split off, and the dotless i, whose capital is I.
_PLAIN = str.maketrans("øłđħı", "oldhi", JOINERS)


@lru_cache(4096)  # a club compares each name with every other
def name_key(name: str) -> str:
    """The name without case or accents: `João`, `JOAO` and `joao` are one person."""
    letters = unicodedata.normalize("NFKD", unicodedata.normalize("NFKD", _BLANK.sub("", name).strip()).casefold())
    return "".join(letter for letter in letters if not unicodedata.combining(letter)).translate(_PLAIN)


@lru_cache(4096)
def look_key(name: str) -> str:
    """The name as it looks: `Ana` with a Cyrillic A, and `PauIo` with a capital i, pass for `Ana` and `Paulo`."""
    letters = "".join(map(_look_alike, unicodedata.normalize("NFKD", name)))
    return name_key(re.sub("(?<=[a-z])I", "l", letters))


def same_name(one: str, other: str) -> bool:
    """Whether two names read or look alike. It takes both keys: a letter and its capital may have different twins."""
    return name_key(one) == name_key(other) or look_key(one) == look_key(other)


def _look_alike(letter: str) -> str:
    """The first in Unicode of the letters and digits that look like this one."""
    if letter.isascii() or not letter.isalnum():
        return letter
    from confusable_homoglyphs.confusables import confusables_data  # here, since it reads a megabyte

    twins: list[str] = [twin["c"] for twin in confusables_data.get(letter, ()) if twin["c"].isalnum()]
    first = min([letter, *twins])
    return "I" if first == "l" and letter.isupper() else first


def _shape(character: str) -> str:
    # Many scripts write their vowels as marks, and some need a joiner to choose a letter's form.
    if unicodedata.category(character) in ("Mn", "Mc") or character in JOINERS:
        return "m"
    return "a" if character.isalnum() or character == "_" else character


def validate_name(name: str) -> None:
    fits = len(name.strip(JOINERS)) >= 2 and len(name) <= MAX_LENGTH
    if not fits or _BLANK.search(name) or not _SHAPE.fullmatch("".join(map(_shape, name))):
        raise ValidationError(
            _("Use 2 to %(most)d letters or digits, with no spaces. After the first, . - and _ are fine too."),
            params={"most": MAX_LENGTH},
        )


def shown_name(typed: str) -> str:
    """Clean a typed shown name, and refuse one that is unreadable or too long."""
    name = readable_name(typed)
    if len(name) > MAX_SHOWN_LENGTH:
        raise ValidationError(_("Use at most %(most)d characters for your name."), params={"most": MAX_SHOWN_LENGTH})
    return name


def readable_name(typed: str) -> str:
    name = line(typed)
    if typed.split() and not any(unicodedata.category(char)[0] in "LNS" for char in _BLANK.sub("", name)):
        raise ValidationError(_("Type a name that others can see, with at least one letter, digit or emoji."))
    if "mmmmm" in "".join(map(_shape, name)):
        raise ValidationError(_("That name has too many accents on one letter."))
    return name
