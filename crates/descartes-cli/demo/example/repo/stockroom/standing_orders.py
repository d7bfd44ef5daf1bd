"""Sets aside the day's wholesale orders. Cron runs this each morning."""

import sqlite3
import sys
from datetime import UTC, datetime

from stockroom import config
from stockroom.holds import OutOfStock, reserve
from stockroom.storage.db import connect


def place_due(db: sqlite3.Connection, now: datetime) -> list[str]:
    """Return the SKUs of the orders that could not be filled."""
    due = db.execute(
        "SELECT sku, quantity FROM standing_orders WHERE weekday = ?", (now.weekday(),)
    ).fetchall()
    short: list[str] = []
    for sku, quantity in due:
        try:
            reserve(db, sku, quantity, now)
        except OutOfStock:
            short.append(sku)
    return short


if __name__ == "__main__":
    if unfilled := place_due(connect(config.DATABASE), datetime.now(UTC)):
        sys.exit(f"out of stock: {', '.join(unfilled)}")
