"""What may be a username, and when two names are the same."""

import re
import unicodedata

from django.core.exceptions import ValidationError
from django.utils.translation import gettext as _

MAX_LENGTH = 24
_NAME = re.compile(rf"\w[\w.-]{{1,{MAX_LENGTH - 1}}}")
# Unicode counts these fillers as letters, though they show nothing.
_BLANKS = frozenset("\u115f\u1160\u3164\uffa0")
# Letters whose mark Unicode does not split off, and the dotless i, whose capital is I.
_PLAIN = str.maketrans("øłđħı", "oldhi")


def name_key(name: str) -> str:
    """The name without case or accents: `João`, `JOAO` and `joao` are one person."""
    letters = unicodedata.normalize("NFKD", unicodedata.normalize("NFKD", name.strip()).casefold())
    return "".join(letter for letter in letters if not unicodedata.combining(letter)).translate(_PLAIN)


def validate_name(name: str) -> None:
    if not _NAME.fullmatch(name) or _BLANKS.intersection(name):
        raise ValidationError(
            _("Use 2 to %(most)d letters or digits, with no spaces. After the first, . - and _ are fine too."),
            params={"most": MAX_LENGTH},
        )
