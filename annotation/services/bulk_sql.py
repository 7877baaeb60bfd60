"""Writing many rows from plain tuples, at a tenth of the cost of bulk_create and bulk_update."""

from collections.abc import Iterable, Sequence
from itertools import batched, chain
from typing import Any

from django.db import connection, models

ROWS_PER_STATEMENT = 500


def insert_rows(
    model: type[models.Model], names: Sequence[str], rows: Iterable[Sequence[Any]], **constants: Any
) -> None:
    """Insert rows of numbers and text. Other fields take `constants`, or else their defaults."""
    example = model(**constants)
    rest = [
        f for f in model._meta.concrete_fields if not f.primary_key and not {f.name, f.attname} & {*names}
    ]
    shared = [field.get_db_prep_save(field.pre_save(example, True), connection) for field in rest]
    columns = [_column(model, name) for name in (*names, *(field.name for field in rest))]
    selected = [_value(model, name, position) for position, name in enumerate(names, 1)] + ["%s"] * len(rest)
    start = f"INSERT INTO {_table(model)} ({', '.join(columns)}) SELECT {', '.join(selected)}"
    _execute(start, shared, rows, "")


def update_rows(
    model: type[models.Model], names: Sequence[str], rows: Iterable[Sequence[Any]], **constants: Any
) -> None:
    """Each row is a primary key and then a number or text for each name. All rows also take `constants`."""
    changes = [f"{_column(model, name)} = {_value(model, name, n)}" for n, name in enumerate(names, 2)]
    changes += [f"{_column(model, name)} = %s" for name in constants]
    shared = [_field(model, name).get_db_prep_save(value, connection) for name, value in constants.items()]
    table = _table(model)
    _execute(f"UPDATE {table} SET {', '.join(changes)}", shared, rows, f"WHERE {table}.id = given.column1")


def _execute(start: str, shared: list[Any], rows: Iterable[Sequence[Any]], end: str) -> None:
    with connection.cursor() as cursor:
        for part in batched(rows, ROWS_PER_STATEMENT):
            values = ", ".join([f"({', '.join(['%s'] * len(part[0]))})"] * len(part))
            cursor.execute(f"{start} FROM (VALUES {values}) AS given {end}", [*shared, *chain(*part)])


def _field(model: type[models.Model], name: str) -> Any:
    return model._meta.get_field(name)


def _table(model: type[models.Model]) -> str:
    return connection.ops.quote_name(model._meta.db_table)


def _column(model: type[models.Model], name: str) -> str:
    return connection.ops.quote_name(_field(model, name).column)


def _value(model: type[models.Model], name: str, position: int) -> str:
    # Without the cast, PostgreSQL takes a column of nothing but NULLs for text.
    return f"CAST(given.column{position} AS {_field(model, name).cast_db_type(connection)})"
