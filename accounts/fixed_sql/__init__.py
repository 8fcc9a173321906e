"""Reading and writing rows by fixed SQL, for the few queries that every request, heartbeat or move makes.

The ORM spends longer composing such a query than the database spends answering it. Everything else uses the ORM.
Columns and conversions come from the models, so a new field needs no change here. No signals are sent.
"""

from collections.abc import Callable, Collection, Sequence
from functools import cache, lru_cache
from itertools import chain, cycle, islice
from typing import Any, TypeVar

from django.db import DEFAULT_DB_ALIAS, connections
from django.db.models import Model
from django.db.models.base import ModelState

from . import held_writes
from .held_writes import Write

M = TypeVar("M", bound=Model)


@cache
def columns(model: type[Model]) -> str:
    return ", ".join(f'{model._meta.db_table}."{field.column}"' for field in model._meta.concrete_fields)


@cache
def _attnames(model: type[Model]) -> list[str]:
    return [field.attname for field in model._meta.concrete_fields]


@cache
def _conversions(model: type[Model]) -> list[tuple[int, Callable[..., Any], Any]]:
    connection = connections[DEFAULT_DB_ALIAS]
    selected = [field.cached_col for field in model._meta.concrete_fields]
    return [
        (place, convert, column)
        for place, column in enumerate(selected)
        for convert in connection.ops.get_db_converters(column) + column.get_db_converters(connection)
    ]


def fetch(sql: str, *params: object) -> list[tuple[Any, ...]]:
    connection = connections[DEFAULT_DB_ALIAS]
    with connection.cursor() as cursor:
        held = held_writes.of(connection)
        cursor.execute(*held.along_with(sql, params) if held else (sql, params))
        return list(cursor.fetchall())


def fetch_for(sql: str, keys: Collection[Any], each: str = "%s", between: str = ", ") -> list[tuple[Any, ...]]:
    """Fetch with ``each`` in place of `{}`, once for each key. A key of several parameters is a tuple."""
    if not keys:
        return []
    # Filled up to a power of two, so that there are few statements to prepare.
    filled = list(islice(cycle(keys), 1 << (len(keys) - 1).bit_length()))
    params = chain.from_iterable(filled) if isinstance(filled[0], tuple) else filled
    return fetch(sql.format(between.join([each] * len(filled))), *params)


def instance(model: type[M], row: Sequence[Any]) -> M:
    """Build an instance from the values of `columns(model)`."""
    connection, values = connections[DEFAULT_DB_ALIAS], list(row)
    for place, convert, column in _conversions(model):
        values[place] = convert(values[place], column, connection)
    # As unpickling does it, since the model's constructor is slow.
    made = model.__new__(model)
    vars(made).update(zip(_attnames(model), values, strict=True), _state=ModelState())
    made._state.adding, made._state.db = False, DEFAULT_DB_ALIAS
    return made


def find(model: type[M], pk: object, lock: bool = False) -> M | None:
    return next(iter(find_all(model, [pk], lock)), None)


def find_all(model: type[M], keys: Collection[object], lock: bool = False, skip_locked: bool = False) -> list[M]:
    meta = model._meta
    sql = f"SELECT {columns(model)} FROM {meta.db_table} WHERE {meta.pk.column} IN ({{}})"
    if lock and connections[DEFAULT_DB_ALIAS].features.has_select_for_update:
        sql += " FOR NO KEY UPDATE SKIP LOCKED" if skip_locked else " FOR NO KEY UPDATE"
    return [instance(model, row) for row in fetch_for(sql, keys)]


def insert(row: Model, unless_present: bool = False) -> None:
    """Insert the row. The database numbers it, and the instance does not learn its number."""
    _write(row, _insertion(row._meta.model, unless_present))


def update(row: Model, attnames: Sequence[str]) -> None:
    _write(row, _change(row._meta.model, tuple(attnames)))


@cache
def _insertion(model: type[Model], unless_present: bool) -> Write:
    table, fields = model._meta.db_table, [field for field in model._meta.concrete_fields if not field.primary_key]
    names, marks = ", ".join(f'"{field.column}"' for field in fields), ", ".join(["%s"] * len(fields))
    into, unless = f"INSERT INTO {table} ({names})", " ON CONFLICT DO NOTHING" if unless_present else ""
    return Write(table, f"{into} VALUES ({marks}){unless}", f"{into} SELECT {names} FROM {{rows}}{unless}", fields)


@lru_cache(256)
def _change(model: type[Model], attnames: tuple[str, ...]) -> Write:
    meta = model._meta
    table, key = meta.db_table, meta.pk.column
    fields = [field for field in meta.concrete_fields if field.attname in attnames]
    one = ", ".join(f'"{field.column}" = %s' for field in fields)
    many = ", ".join(f'"{field.column}" = fresh."{field.column}"' for field in fields)
    # Without the array PostgreSQL expects a hundred rows, and would sooner read the whole table.
    which = f"stored.{key} = fresh.{key} AND stored.{key} = ANY(ARRAY(SELECT {key} FROM {{rows}}))"
    return Write(
        table,
        f"UPDATE {table} SET {one} WHERE {key} = %s",
        f"UPDATE {table} stored SET {many} FROM {{rows}} fresh WHERE {which}",
        [*fields, meta.pk],
    )


def _write(row: Model, write: Write) -> None:
    connection = connections[DEFAULT_DB_ALIAS]
    if held := held_writes.of(connection):
        held.add(write, row)
    else:
        params = [field.get_db_prep_save(getattr(row, field.attname), connection) for field in write.fields]
        with connection.cursor() as cursor:
            cursor.execute(write.for_one, params)
