"""Reads the operator's settings from the environment, and stops with the reason when one cannot work."""

import os
import re
import secrets
from email.utils import parseaddr
from hashlib import sha256
from importlib.metadata import version
from pathlib import Path
from typing import Any, NoReturn
from urllib.parse import SplitResult, urlsplit

import environ
from filelock import FileLock

PACKAGE = Path(__file__).resolve().parent
IN_CHECKOUT = (PACKAGE.parent / "manage.py").exists()
# A wheel carries templates/ and static/ inside the package.
ASSETS = PACKAGE.parent if IN_CHECKOUT else PACKAGE


def refuse(reason: str) -> NoReturn:
    raise SystemExit(f"unosite: {reason}")


def text(name: str, default: str = "") -> str:
    return os.environ.get(name, "").strip() or default


def choice(name: str, *values: str) -> str:
    """One of ``values``; the first is the default."""
    value = text(name, values[0]).lower()
    if value not in values:
        refuse(f"{name} must be one of {', '.join(values)}, not {value!r}.")
    return value


def number(name: str, default: int, least: int = 0) -> int:
    value = text(name, str(default))
    if not value.isdecimal() or int(value) < least:
        refuse(f"{name} must be a whole number from {least}, not {value!r}.")
    return int(value)


def url(name: str, example: str, *schemes: str) -> SplitResult | None:
    if not text(name):
        return None
    try:
        parts = urlsplit(text(name))
        if parts.scheme in schemes and parts.port != 0 and not parts.fragment:
            return parts
    except ValueError:
        pass
    # The value may hold a password, so it is not repeated.
    hint = " (in a password, write @ : / ? # % as %40 %3A %2F %3F %23 %25)" if "@" in text(name) else ""
    refuse(f"{name} must look like {example}{hint}.")


def site_url() -> SplitResult:
    example = "https://uno.example.org"
    parts = url("UNO_SITE_URL", example, "http", "https") or urlsplit("http://127.0.0.1:8000")
    if not parts.hostname or parts.path.strip("/") or parts.query or parts.username:
        refuse(f"UNO_SITE_URL must be a scheme and a host with no path, like {example}.")
    # Browsers send any other name in a form that would never match.
    if not re.fullmatch(r"[a-z0-9.:-]+", parts.hostname):
        refuse("UNO_SITE_URL's host may hold only a to z, digits, dots and hyphens. Give other names as xn--...")
    default_port = ":443" if parts.scheme == "https" else ":80"
    return urlsplit(f"{parts.scheme}://{parts.netloc.lower().removesuffix(default_port)}")


def data_dir() -> Path:
    shared = Path(text("XDG_DATA_HOME", "~/.local/share"), "unosite")
    path = Path(text("UNO_DATA_DIR") or (ASSETS / "data" if IN_CHECKOUT else shared)).expanduser().resolve()
    try:
        path.mkdir(mode=0o700, parents=True, exist_ok=True)
    except OSError as error:
        refuse(f"cannot make the data folder {path}: {error.strerror}. Set UNO_DATA_DIR.")
    if not os.access(path, os.W_OK | os.X_OK):
        refuse(f"cannot write in the data folder {path}. Run as its owner, or set UNO_DATA_DIR.")
    return path


def secret_key(folder: Path) -> str:
    if key := text("UNO_SECRET_KEY"):
        return key
    path = folder / "secret_key"
    if not path.exists():
        # Server, worker and beat may all start at once on an empty folder.
        with FileLock(folder / "secret_key.lock"):
            if not path.exists():
                draft = path.with_suffix(".new")
                draft.touch(mode=0o600)
                draft.write_text(secrets.token_urlsafe(50))
                draft.replace(path)
    try:
        return path.read_text().strip() or refuse(f"{path} is empty. Delete it to have a new key made.")
    except OSError as error:
        refuse(f"cannot read {path}: {error.strerror}.")


def database(folder: Path, connections: int) -> dict[str, Any]:
    example = "postgres://user:password@host:5432/name"
    if not url("DATABASE_URL", example, "postgres", "postgresql"):
        return {
            "ENGINE": "django.db.backends.sqlite3",
            "NAME": folder / "unosite.sqlite3",
            "CONN_MAX_AGE": None,
            # SQLite ignores row locks; IMMEDIATE makes writers queue instead of failing.
            "OPTIONS": {"transaction_mode": "IMMEDIATE", "timeout": 20, "init_command": "PRAGMA journal_mode=WAL"},
        }
    config: dict[str, Any] = environ.Env.db_url_config(text("DATABASE_URL"))
    if not config["NAME"]:
        refuse(f"DATABASE_URL names no database; it must look like {example}.")
    # Left to itself the pool doubles its wait between attempts, and an outage would last up to twice as long.
    pool = {"min_size": 1, "max_size": connections, "timeout": 10, "reconnect_timeout": 5}
    # A move is nine small queries, which PostgreSQL would otherwise parse and plan anew each time.
    prepared = {"server_side_binding": True, "prepare_threshold": 5}
    config["OPTIONS"] = {"connect_timeout": 5, **prepared, **config.get("OPTIONS", {}), "pool": pool}
    return config | {"CONN_HEALTH_CHECKS": True}


def mail_server() -> dict[str, Any]:
    example = "smtp+tls://user:password@smtp.example.org:587"
    parts = url("EMAIL_URL", example, "smtp", "smtps", "smtp+tls", "smtp+ssl")
    if not parts:
        return {}
    if not parts.hostname:
        refuse(f"EMAIL_URL names no host; it must look like {example}.")
    config: dict[str, Any] = environ.Env.email_url_config(text("EMAIL_URL"))
    if parts.port == 465:  # that port speaks TLS from the first byte
        config |= {"EMAIL_USE_TLS": False, "EMAIL_USE_SSL": True}
    usual_port = 465 if config.get("EMAIL_USE_SSL") else 587 if config.get("EMAIL_USE_TLS") else 25
    return config | {"EMAIL_PORT": parts.port or usual_port}


def mail_sender(login: str, site: SplitResult) -> str:
    # An ordinary mailbox may send only in its own name.
    own = login if "@" in login else f"unosite@{'localhost' if '[' in site.netloc else site.hostname}"
    sender = text("UNO_MAIL_FROM", f"unosite <{own}>")
    if "\n" in sender or not re.fullmatch(r"[^@\s]+@[^@\s]+", parseaddr(sender)[1]):
        refuse(f"UNO_MAIL_FROM must look like UNO <uno@example.org>, not {sender!r}.")
    return sender


def static_version() -> str:
    """Changes whenever a static file does, the admin's included, so that browsers may cache them for ever."""
    digest = sha256(version("django").encode())
    for path in sorted((ASSETS / "static").rglob("*.*")):
        digest.update(path.name.encode() + path.read_bytes())
    return digest.hexdigest()[:10]
