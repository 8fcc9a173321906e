"""What may be a username, and when two names are the same."""

import re
import unicodedata

from django.core.exceptions import ValidationError
from django.utils.translation import gettext as _

from .typed import JOINERS

MAX_LENGTH = 24
# Unicode counts these fillers and selectors as letters or marks, though they show nothing.
_BLANK = re.compile("[\u034f\u115f\u1160\u17b4\u17b5\u180b-\u180f\u3164\ufe00-\ufe0f\uffa0\U000e0100-\U000e01ef]")
# `a` stands for a letter or digit, and `m` for a mark. A taller pile of marks would cover the line above.
_SHAPE = re.compile(r"am{0,4}(am{0,4}|[.-])*")
# Letters whose mark Unicode does not split off, and the dotless i, whose capital is I.
_PLAIN = str.maketrans("øłđħı", "oldhi", JOINERS)


def name_key(name: str) -> str:
    """The name without case or accents: `João`, `JOAO` and `joao` are one person."""
    letters = unicodedata.normalize("NFKD", unicodedata.normalize("NFKD", name.strip()).casefold())
    return "".join(letter for letter in letters if not unicodedata.combining(letter)).translate(_PLAIN)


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
