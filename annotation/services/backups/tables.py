"""A model's rows as JSON lines that either database can load: the fields' names, then the rows."""

from base64 import b64encode
from collections.abc import Callable, Iterator
from itertools import batched, chain
from typing import IO, Any

import orjson
from django.apps.registry import Apps
from django.core.serializers.json import DjangoJSONEncoder
from django.db import connections, models

ROWS_PER_READ = 5000
VALUES_PER_STATEMENT = 5000
# JSON and both databases agree on these, so they need no conversion.
PLAIN = (models.IntegerField, models.FloatField, models.BooleanField, models.CharField, models.TextField)

Model = type[models.Model]


def every_model(registry: Apps) -> list[Model]:
    everything = registry.get_models(include_auto_created=True)
    return [model for model in everything if model._meta.managed and not model._meta.proxy]


def dump(model: Model, file: IO[bytes]) -> Iterator[int]:
    """Yields the number of rows in each part that it has written."""
    names = [field.attname for field in model._meta.local_concrete_fields]
    rows = model._base_manager.order_by("pk").values_list(*names).iterator(ROWS_PER_READ)
    file.write(_line(names))
    for part in batched(rows, ROWS_PER_READ):
        file.write(b"".join(map(_line, part)))
        yield len(part)


def _line(values: Any) -> bytes:
    return orjson.dumps(values, _as_text, orjson.OPT_APPEND_NEWLINE)


def _as_text(value: Any) -> str:
    """In the form that the field's to_python reads."""
    is_binary = isinstance(value, bytes | memoryview)
    return b64encode(value).decode() if is_binary else DjangoJSONEncoder().default(value)


def load(model: Model, file: IO[bytes]) -> Iterator[int]:
    """Yields the number of rows in each part that it has inserted."""
    database = connections["default"]
    fields: list[Any] = [model._meta.get_field(name) for name in orjson.loads(file.readline())]
    converters = [(at, _converter(field)) for at, field in enumerate(fields) if not _is_plain(field)]
    quote = database.ops.quote_name
    insert = f"INSERT INTO {quote(model._meta.db_table)} ({', '.join(quote(each.column) for each in fields)})"
    one_row = f"({', '.join(['%s'] * len(fields))})"
    with database.cursor() as cursor:
        for rows in batched(map(orjson.loads, file), VALUES_PER_STATEMENT // len(fields)):
            for at, convert in converters:
                for row in rows:
                    row[at] = convert(row[at])
            cursor.execute(f"{insert} VALUES {', '.join([one_row] * len(rows))}", list(chain(*rows)))
            yield len(rows)


def _is_plain(field: Any) -> bool:
    return _is_plain(field.target_field) if field.is_relation else isinstance(field, PLAIN)


def _converter(field: Any) -> Callable[[Any], Any]:
    database = connections["default"]
    if isinstance(field, models.JSONField) and not field.null:
        return lambda value: field.get_db_prep_value(value, database)  # here None is JSON's null
    return lambda value: field.get_db_prep_save(field.to_python(value), database)
