"""Names and addresses as people type and paste them, with what a keyboard or a chat app adds taken off."""

import re
import unicodedata
from urllib.parse import unquote

# Invisible, yet part of the spelling in Persian, Sinhala and other scripts.
JOINERS = "\u200c\u200d"
_AROUND = " \t\r\n,;:!?()[]<>\"'“”‘’«»*、。،؛" + JOINERS
_SEPARATORS = re.compile(r"[\s,;、،؛]+")
_PROFILE_LINK = re.compile(r"(?:https?://[^/]+)?/players/([^/?#]+)/?")
_IN_BRACKETS = re.compile(r"<([^<>]+)>")


def _visible(text: str) -> str:
    """Without the direction marks and zero-width spaces that come along with copied text."""
    plain = unicodedata.normalize("NFKC", text)
    return "".join(char for char in plain if char in JOINERS or unicodedata.category(char) != "Cf")


def name(text: str) -> str:
    """`Ana`, from `@Ana,` or from the link of her profile."""
    text = _visible(text).strip(_AROUND)
    if link := _PROFILE_LINK.match(text):
        return unquote(link[1]).replace("\0", "")
    return text.removeprefix("@")


def names(text: str) -> list[str]:
    return [each for each in map(name, _SEPARATORS.split(_visible(text))) if each]


def address(text: str) -> str:
    """`ana@example.org`, from `Ana <Ana@example.org>` or `mailto:ana@example.org.`"""
    text = _visible(text).lower()
    if len(bracketed := _IN_BRACKETS.findall(text)) == 1:
        text = bracketed[0]
    return re.sub(r" ?@ ?", "@", text.strip(_AROUND + ".").removeprefix("mailto:"))


def name_or_address(text: str) -> str:
    return address(text) if "@" in name(text) else name(text)


def line(text: str) -> str:
    """On one line, and without the characters that steer the text around it."""
    spaced = " ".join(unicodedata.normalize("NFC", text).split())
    kept = (char for char in spaced if char in JOINERS or unicodedata.category(char) not in ("Cc", "Cf", "Cs"))
    return " ".join("".join(kept).split())
