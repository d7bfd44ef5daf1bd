"""Placing holds and turning them into sales."""

import sqlite3
from dataclasses import dataclass
from datetime import datetime, timedelta

from stockroom import config
from stockroom.storage.db import transaction


class OutOfStock(Exception):
    """Fewer units are free than were asked for."""


@dataclass(frozen=True)
class Hold:
    id: int
    expires_at: datetime


def available(db: sqlite3.Connection, sku: str, now: datetime) -> int:
    row = db.execute("SELECT on_hand FROM stock WHERE sku = ?", (sku,)).fetchone()
    (held,) = db.execute(
        "SELECT COALESCE(SUM(quantity), 0) FROM holds WHERE sku = ? AND expires_at > ?",
        (sku, now.timestamp()),
    ).fetchone()
    return row[0] - held if row else 0


def reserve(db: sqlite3.Connection, sku: str, quantity: int, now: datetime) -> Hold:
    expires_at = now + timedelta(minutes=config.HOLD_TTL)
    with transaction(db):
        if available(db, sku, now) < quantity:
            raise OutOfStock(sku)
        (hold_id,) = db.execute(
            "INSERT INTO holds (sku, quantity, expires_at) VALUES (?, ?, ?) RETURNING id",
            (sku, quantity, expires_at.timestamp()),
        ).fetchone()
    return Hold(hold_id, expires_at)


def confirm(db: sqlite3.Connection, hold_id: int, now: datetime) -> bool:
    """Sell the held units. False if the hold is unknown or has lapsed."""
    with transaction(db):
        row = db.execute(
            "DELETE FROM holds WHERE id = ? AND expires_at > ? RETURNING quantity, sku",
            (hold_id, now.timestamp()),
        ).fetchone()
        if row:
            db.execute("UPDATE stock SET on_hand = on_hand - ? WHERE sku = ?", row)
    return row is not None
