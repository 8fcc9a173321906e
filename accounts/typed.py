"""Names and addresses as people type and paste them, with what a keyboard or a chat app adds taken off."""

import re
import unicodedata
from contextlib import suppress
from urllib.parse import unquote

import idna

# Invisible, yet part of the spelling in Persian, Sinhala and other scripts.
JOINERS = "\u200c\u200d"
_AROUND = " \t\r\n,;:!?()[]<>\"'“”‘’«»*、。،؛" + JOINERS
_SEPARATORS = re.compile(r"[\s,;、،؛]+")
_COMMAS = re.compile(r"[,;、،؛]")
_PROFILE_LINK = re.compile(r"(?:https?://[^/]+)?/players/([^/?#]+)/?")
_IN_BRACKETS = re.compile(r"<([^<>]+)>")
# The flags of England, Scotland and Wales are a black flag and then invisible letters.
_FLAGS = [
    "\N{WAVING BLACK FLAG}" + "".join(chr(0xE0000 + ord(letter)) for letter in country) + "\N{CANCEL TAG}"
    for country in ("gbeng", "gbsct", "gbwls")
]
_FLAG_OR_CHARACTER = re.compile("|".join([*_FLAGS, "."]))


def _visible(text: str) -> str:
    """The text without the direction marks and zero-width spaces that come along when it is copied."""
    plain = unicodedata.normalize("NFKC", text)
    return "".join(char for char in plain if char in JOINERS or unicodedata.category(char) != "Cf")


def name(text: str) -> str:
    """The username in what was typed: `Ana`, from `@Ana,` or from the link of her profile."""
    text = _visible(text).strip(_AROUND)
    if link := _PROFILE_LINK.match(text):
        return unquote(link[1]).replace("\0", "")
    return text.removeprefix("@")


def entries(text: str) -> list[str]:
    """The parts of a list, each of which may be a name of several words."""
    return _COMMAS.split(_visible(text))


def words(text: str) -> list[str]:
    return [word for word in _SEPARATORS.split(_visible(text)) if name(word)]


def names(text: str) -> list[str]:
    return list(map(name, words(text)))


def is_username(text: str) -> bool:
    """Whether an `@` or a profile's link says that this is a username, and not somebody's shown name."""
    return name(text) != _visible(text).strip(_AROUND)


def address(text: str) -> str:
    """The address in what was typed: `ana@example.org`, from `Ana <Ana@example.org>` or `mailto:ana@example.org.`"""
    text = _visible(text)
    if len(bracketed := _IN_BRACKETS.findall(text)) == 1:
        text = bracketed[0]
    return one_spelling(re.sub(r" ?@ ?", "@", re.sub("(?i)^mailto:", "", text.strip(_AROUND + "."))))


def one_spelling(address: str) -> str:
    """The address as it is stored: in lower case, with `café.example` as `xn--caf-dma.example` (IDNA 2008)."""
    mailbox, at, domain = address.rpartition("@")
    if at and not domain.isascii():
        with suppress(idna.IDNAError):  # `AddressField` refuses it
            domain = idna.encode(domain, uts46=True).decode()
    return (mailbox + at + domain).lower()


def as_written(address: str) -> str:
    """The stored address as its owner writes it."""
    mailbox, at, domain = address.rpartition("@")
    with suppress(UnicodeError):
        domain = idna.decode(domain)
    return mailbox + at + domain


def name_or_address(text: str) -> str:
    return address(text) if "@" in name(text) else name(text)


def line(text: str) -> str:
    """The text on one line, without the characters that steer the text around it."""
    spaced = " ".join(unicodedata.normalize("NFC", text).split())
    kept = (
        piece
        for piece in _FLAG_OR_CHARACTER.findall(spaced)
        if piece in JOINERS or unicodedata.category(piece[0]) not in ("Cc", "Cf", "Cs")
    )
    return " ".join("".join(kept).split())
