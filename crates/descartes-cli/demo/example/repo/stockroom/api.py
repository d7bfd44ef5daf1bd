"""The HTTP interface, as a WSGI application."""

import json
import sqlite3
from collections.abc import Callable
from datetime import UTC, datetime
from http import HTTPStatus
from wsgiref.simple_server import make_server
from wsgiref.types import StartResponse, WSGIEnvironment

from stockroom import config, holds
from stockroom.storage.db import connect

Reply = tuple[HTTPStatus, dict[str, object]]


class Api:
    def __init__(self, db: sqlite3.Connection, clock: Callable[[], datetime]) -> None:
        self.db = db
        self.clock = clock

    def __call__(self, environ: WSGIEnvironment, start_response: StartResponse) -> list[bytes]:
        status, body = self.route(environ)
        start_response(f"{status.value} {status.phrase}", [("Content-Type", "application/json")])
        return [json.dumps(body).encode()]

    def route(self, environ: WSGIEnvironment) -> Reply:
        if not environ.get("HTTP_X_CUSTOMER_ID"):
            return HTTPStatus.UNAUTHORIZED, {"error": "X-Customer-Id is required"}
        match environ["REQUEST_METHOD"], environ["PATH_INFO"].strip("/").split("/"):
            case "GET", ["stock", sku]:
                return HTTPStatus.OK, {"available": holds.available(self.db, sku, self.clock())}
            case "POST", ["holds"]:
                return self.create_hold(environ)
            case "POST", ["holds", number, "confirm"] if number.isdecimal() and len(number) < 19:
                if holds.confirm(self.db, int(number), self.clock()):
                    return HTTPStatus.OK, {"confirmed": True}
        return HTTPStatus.NOT_FOUND, {"error": "not found"}

    def create_hold(self, environ: WSGIEnvironment) -> Reply:
        try:
            order = json.loads(environ["wsgi.input"].read(int(environ["CONTENT_LENGTH"])))
            sku, quantity = str(order["sku"]), order["quantity"]
        except (KeyError, TypeError, ValueError):
            return HTTPStatus.BAD_REQUEST, {"error": "send JSON with sku and quantity"}
        if type(quantity) is not int or not 1 <= quantity <= config.MAX_QUANTITY:
            return HTTPStatus.BAD_REQUEST, {"error": f"quantity is 1 to {config.MAX_QUANTITY}"}
        try:
            hold = holds.reserve(self.db, sku, quantity, self.clock())
        except holds.OutOfStock:
            return HTTPStatus.CONFLICT, {"error": "out of stock"}
        return HTTPStatus.CREATED, {"id": hold.id, "expires_at": hold.expires_at.isoformat()}


if __name__ == "__main__":
    api = Api(connect(config.DATABASE), lambda: datetime.now(UTC))
    make_server("127.0.0.1", config.PORT, api).serve_forever()
