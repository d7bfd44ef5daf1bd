import io
import json
import unittest
from datetime import UTC, datetime, timedelta

from stockroom.api import Api, Reply
from stockroom.standing_orders import place_due
from stockroom.storage.db import connect


class StockroomTest(unittest.TestCase):
    def setUp(self) -> None:
        self.db = connect(":memory:")
        self.addCleanup(self.db.close)
        self.db.execute("INSERT INTO stock VALUES ('mug', 5)")
        self.now = datetime(2026, 3, 2, 9, tzinfo=UTC)
        self.api = Api(self.db, lambda: self.now)

    def call(self, method: str, path: str, body: object = None, customer: str = "c1") -> Reply:
        data = json.dumps(body).encode()
        return self.api.route({
            "REQUEST_METHOD": method,
            "PATH_INFO": path,
            "CONTENT_LENGTH": str(len(data)),
            "HTTP_X_CUSTOMER_ID": customer,
            "wsgi.input": io.BytesIO(data),
        })

    def hold(self, quantity: object) -> Reply:
        return self.call("POST", "/holds", {"sku": "mug", "quantity": quantity})

    def free(self) -> object:
        return self.call("GET", "/stock/mug")[1]["available"]

    def test_held_units_cannot_be_held_again(self) -> None:
        self.assertEqual(self.hold(3)[0], 201)
        self.assertEqual(self.hold(3)[0], 409)
        self.assertEqual(self.free(), 2)

    def test_only_confirmed_holds_outlast_the_day(self) -> None:
        paid, abandoned = self.hold(1)[1]["id"], self.hold(2)[1]["id"]
        self.assertEqual(self.call("POST", f"/holds/{paid}/confirm")[0], 200)
        self.now += timedelta(days=1)
        self.assertEqual(self.call("POST", f"/holds/{abandoned}/confirm")[0], 404)
        self.assertEqual(self.free(), 4)

    def test_bad_requests_are_refused(self) -> None:
        self.assertEqual(self.call("GET", "/stock/mug", customer="")[0], 401)
        for quantity in (0, 51, "2", None):
            self.assertEqual(self.hold(quantity)[0], 400)

    def test_standing_orders_are_placed_on_their_day(self) -> None:
        orders = [("mug", 2, 0), ("mug", 1, 4), ("jug", 1, 0)]
        self.db.executemany("INSERT INTO standing_orders VALUES (?, ?, ?)", orders)
        self.assertEqual(place_due(self.db, self.now), ["jug"])
        self.assertEqual(self.free(), 3)
