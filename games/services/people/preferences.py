"""Changing a person's settings, and what follows from that in their games and their mail."""

from typing import Any

from accounts.models import User
from games.services.notify.transports import by_mail

from . import changes

_SHOWN_AT_TABLES = ("away_until", "stand_in_after")


def change(user: User, **fields: Any) -> None:
    """Saves these fields only, so that it cannot undo what another request wrote meanwhile."""
    tables_show_it = any(fields[name] != getattr(user, name) for name in _SHOWN_AT_TABLES if name in fields)
    for name, value in fields.items():
        setattr(user, name, value)
    user.save(update_fields=fields)
    if tables_show_it:
        changes.show_at_tables(user)
    by_mail.reconsider(user)
