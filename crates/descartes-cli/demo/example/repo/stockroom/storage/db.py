"""The SQLite database and its schema."""

import sqlite3
from collections.abc import Iterator
from contextlib import contextmanager

MIGRATIONS: list[str] = [
    "CREATE TABLE stock (sku TEXT PRIMARY KEY, on_hand INTEGER NOT NULL)",
    """CREATE TABLE holds (
        id INTEGER PRIMARY KEY AUTOINCREMENT,
        sku TEXT NOT NULL,
        quantity INTEGER NOT NULL,
        expires_at REAL NOT NULL
    )""",
    """CREATE TABLE standing_orders (
        sku TEXT NOT NULL,
        quantity INTEGER NOT NULL,
        weekday INTEGER NOT NULL
    )""",
]


def connect(path: str) -> sqlite3.Connection:
    """Open the database and bring its schema up to date."""
    db = sqlite3.connect(path, isolation_level=None)
    with transaction(db):
        (applied,) = db.execute("PRAGMA user_version").fetchone()
        for version, statement in enumerate(MIGRATIONS[applied:], start=applied + 1):
            db.execute(statement)
            db.execute(f"PRAGMA user_version = {version}")
    return db


@contextmanager
def transaction(db: sqlite3.Connection) -> Iterator[None]:
    """Take the write lock at once, so that a check still holds when its write lands."""
    db.execute("BEGIN IMMEDIATE")
    with db:
        yield
