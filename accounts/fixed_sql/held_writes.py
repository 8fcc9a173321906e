"""Sends a transaction's fixed writes to PostgreSQL in one statement, since a statement costs more than a row.

Nothing can tell but the clock: what is held is sent before any query that could see it, and before the commit.
The rows travel as JSON, so a binary field cannot be held.
"""

from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from typing import Any, NamedTuple

from django.db import DEFAULT_DB_ALIAS, connections, transaction
from django.db.backends.base.base import BaseDatabaseWrapper
from django.db.models import Model
from pydantic_core import to_json


class Write(NamedTuple):
    """A kind of write, which any number of rows can share."""

    table: str
    for_one: str  # SQL with a parameter for each field
    for_many: str  # SQL that reads `{rows}`
    fields: Sequence[Any]


class HeldWrites:
    """The writes that wait. Within one statement they have no order, so it changes no row twice."""

    def __init__(self, connection: BaseDatabaseWrapper) -> None:
        self.connection = connection
        self.rows: defaultdict[tuple[str, str], list[bytes]] = defaultdict(list)
        self.changed: set[Model] = set()

    def __call__(self, execute: Callable[..., Any], *query: Any) -> Any:
        self.send()
        return execute(*query)

    def add(self, write: Write, row: Model) -> None:
        if row.pk is not None:
            if row in self.changed:
                self.send()
            self.changed.add(row)
        values = {field.column: getattr(row, field.attname) for field in write.fields}
        self.rows[write.table, write.for_many].append(to_json(values, timedelta_mode="float"))

    def along_with(self, sql: str, params: Sequence[Any]) -> tuple[str, Sequence[Any]]:
        """One statement that also makes the writes. A query that names a table of theirs is left to follow them."""
        if not self.rows or any(table in sql for table, _ in self.rows):
            return sql, params
        clauses, lists = [], []
        for number, ((table, write), rows) in enumerate(sorted(self.rows.items())):
            clauses.append(f"rows{number} AS (SELECT * FROM jsonb_populate_recordset(NULL::{table}, %s::jsonb))")
            clauses.append(f"write{number} AS ({write.format(rows=f'rows{number}')})")
            lists.append(f"[{b','.join(rows).decode()}]")
        self.rows.clear()
        self.changed.clear()
        return f"WITH {', '.join(clauses)} {sql}", [*lists, *params]

    def send(self) -> None:
        if self.rows:
            with self.connection.cursor() as cursor:
                cursor.execute(*self.along_with("SELECT 1", ()))


def of(connection: BaseDatabaseWrapper) -> HeldWrites | None:
    return next((one for one in connection.execute_wrappers if isinstance(one, HeldWrites)), None)


@contextmanager
def atomic() -> Iterator[None]:
    """Django's `atomic`, which holds writes back. SQLite has no round trips to save."""
    connection = connections[DEFAULT_DB_ALIAS]
    with transaction.atomic():
        if connection.vendor == "sqlite" or of(connection):
            yield
        else:
            with connection.execute_wrapper(held := HeldWrites(connection)):
                yield
            held.send()
