"""Queries that every submit runs. The ORM takes far longer to build one than SQLite to answer it."""

from collections.abc import Callable, Sequence
from datetime import datetime
from functools import cache, cached_property, partial
from inspect import signature
from typing import Any, NamedTuple

from django.db import DEFAULT_DB_ALIAS, connection, models


class _Blank(models.Expression):
    """Stands for an argument while the query is built."""

    def __init__(self, position: int) -> None:
        super().__init__(models.Field())
        self.position = position

    def as_sql(self, compiler: Any, connection: Any) -> tuple[str, tuple[Any, ...]]:
        return "%s", (self,)


class _Compiled(NamedTuple):
    sql: str
    values: Sequence[Any]
    convert: Callable[[Any], Any]
    model: Any
    names: list[str]


class Prepared[Row: models.Model]:
    """Decorates a function that returns a queryset, and compiles that only once.

    The function may use its arguments only as values to compare with, and cannot use `select_related`.
    """

    def __init__(self, build: Callable[..., models.QuerySet[Row, Any]]) -> None:
        self._build = build

    @cached_property
    def _query(self) -> _Compiled:
        queryset = self._build(*map(_Blank, range(len(signature(self._build).parameters))))
        compiler = queryset.query.get_compiler(DEFAULT_DB_ALIAS)
        sql, values = compiler.as_sql()
        columns = [column for column, _, _ in compiler.select]
        convert = partial(compiler.apply_converters, converters=compiler.get_converters(columns))
        return _Compiled(sql, values, convert, queryset.model, [column.target.attname for column in columns])

    def __call__(self, *arguments: Any) -> list[Row]:
        query = self._query
        return [query.model.from_db(DEFAULT_DB_ALIAS, query.names, row) for row in self.rows(*arguments)]

    def rows(self, *arguments: Any) -> list[Any]:
        """For a `values_list`."""
        query = self._query
        values = [_for_database(arguments[v.position]) if isinstance(v, _Blank) else v for v in query.values]
        with connection.cursor() as cursor:
            cursor.execute(query.sql, values)
            return list(query.convert(cursor.fetchall()))


def _for_database(value: Any) -> Any:
    return connection.ops.adapt_datetimefield_value(value) if isinstance(value, datetime) else value


@cache
def _by_id[Row: models.Model](model: type[Row], lock: bool) -> Prepared[Row]:
    # NO KEY, so that inserting a row which only refers to this one need not wait.
    rows = model._base_manager.select_for_update(no_key=True) if lock else model._base_manager.all()
    return Prepared(lambda pk: rows.filter(pk=pk))


def load[Row: models.Model](model: type[Row], pk: int, *, lock: bool = False) -> Row:
    for row in _by_id(model, lock)(pk):
        return row
    raise model.DoesNotExist  # type: ignore[attr-defined]


def reload(instance: models.Model, *, lock: bool = False) -> None:
    """As `refresh_from_db`, but related objects that are already loaded stay."""
    fresh = load(type(instance), instance.pk, lock=lock)
    for field in instance._meta.concrete_fields:
        setattr(instance, field.attname, getattr(fresh, field.attname))
