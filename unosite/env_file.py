"""Reads the file that UNO_ENV_FILE names by the rules of systemd's EnvironmentFile.

They are neither a shell's nor dotenv's: `$` and a `#` after a value are plain text. What systemd would drop or guess
at is refused, so that a command never runs with other settings than the service has.
"""

import os
import re
from pathlib import Path

from .console import refuse

_BOM = "\ufeff"
_QUOTED = r"""'(?P<single>[^']*)'[ \t]*|"(?P<double>(?:[^"\\]|\\.)*)"[ \t]*"""
_ENTRY = re.compile(
    rf"""
      [ \t\r\n]+
    | (?P<comment>[#;][^\r\n]*)
    | (?P<name>[A-Za-z_][A-Za-z0-9_]*) [ \t]* = [ \t]*
      (?P<quoted>(?:{_QUOTED})*)
      (?P<bare>(?:[ \t]*(?:[^\\ \t\r\n]|\\.?))*)
    """,
    re.VERBOSE | re.DOTALL,
)


def load() -> None:
    """The file's values replace the environment's, as they do under systemd."""
    # Taken out, so that the file is read once: a server's workers inherit the values that it started with.
    path = os.environ.pop("UNO_ENV_FILE", "").strip()
    if not path:
        return
    try:
        os.environ.update(parse(Path(path).read_bytes().decode()))
    except OSError as error:
        refuse(f"cannot read UNO_ENV_FILE {path}: {error.strerror}.")
    except UnicodeDecodeError:
        refuse(f"UNO_ENV_FILE {path} is not UTF-8 text.")
    except ValueError as error:
        refuse(f"UNO_ENV_FILE {path}: {error}.")


def parse(text: str) -> dict[str, str]:
    """A ValueError gives the line's number, and never its text, which may hold a password."""
    if "\0" in text:
        raise ValueError("it holds a NUL, so it is not UTF-8 text")
    if text.startswith(_BOM) and "=" in text.partition("\n")[0]:
        raise ValueError("line 1 has a byte order mark, so systemd would drop it. Save the file without one")
    values, place = {}, int(text.startswith(_BOM))
    while place < len(text):
        entry = _ENTRY.match(text, place)
        line = text.count("\n", 0, place) + 1
        if not entry:
            raise ValueError(f"line {line} is neither NAME=value nor a comment")
        if entry["comment"] and entry["comment"].endswith("\\"):
            raise ValueError(f"line {line} is a comment that ends in \\, so systemd may skip the next")
        if entry["name"]:
            if entry["bare"].startswith(("'", '"')):
                raise ValueError(f"line {line} opens a quote that is never closed")
            values[entry["name"]] = _unquote(entry["quoted"]) + _unescape(entry["bare"])
        place = entry.end()
    return values


def _unquote(quoted: str) -> str:
    return "".join(
        single + re.sub(r'\\(?:\n|(["\\`$]))', r"\1", double)
        for single, double in re.findall(_QUOTED, quoted, re.DOTALL)
    )


def _unescape(bare: str) -> str:
    return re.sub(r"\\(?:[\r\n]|(.)|\Z)", r"\1", bare)
