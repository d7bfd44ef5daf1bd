"""Settings."""

import os

DATABASE: str = os.environ.get("STOCKROOM_DB", "stockroom.db")
PORT: int = int(os.environ.get("STOCKROOM_PORT", "8040"))

HOLD_TTL: int = 120
MAX_QUANTITY: int = 50
