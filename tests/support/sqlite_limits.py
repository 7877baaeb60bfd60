"""SQLite's stock limits, which some builds raise."""

import sqlite3
from contextlib import contextmanager

from django.db import connection

STOCK_VARIABLE_LIMIT = 32_766


@contextmanager
def limit_sql_variables(limit=STOCK_VARIABLE_LIMIT):
    """Allow `limit` variables per statement on the test's connection. PostgreSQL is left unchanged."""
    if connection.vendor != "sqlite":
        yield
        return
    connection.ensure_connection()
    previous = connection.connection.setlimit(sqlite3.SQLITE_LIMIT_VARIABLE_NUMBER, limit)
    try:
        yield
    finally:
        connection.connection.setlimit(sqlite3.SQLITE_LIMIT_VARIABLE_NUMBER, previous)
