"""Django's database sessions, read without the ORM, because every request reads one."""

from django.contrib.sessions.backends import db
from django.contrib.sessions.models import Session
from django.utils import timezone

from . import rows


class SessionStore(db.SessionStore):
    def _get_session_from_db(self) -> Session | None:
        key = self.session_key or ""
        # PostgreSQL cannot even look for a NUL.
        session = rows.find(Session, key) if key.isalnum() else None
        if session and session.expire_date > timezone.now():
            return session
        self._session_key = None
        return None
