"""Checks our Flight server against pyarrow's client, and our client against its server."""

import json
import subprocess
import tempfile
import unittest
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa
from pyarrow import feather, flight

TOKEN = "s3cret"
NAME = flight.FlightDescriptor.for_path("t")
DIRECT = [("grpc.enable_http_proxy", 0)]
ROWS = 400_000


def sample() -> pd.DataFrame:
    n = np.arange(ROWS)
    sizes = pd.Categorical.from_codes(n % 3 - 1, pd.Index(["s", "l", "xl"]), ordered=True)
    index = pd.date_range("2024-03-30", periods=ROWS, freq="s", tz="Europe/Oslo", name="when")
    frame = pd.DataFrame({"n": n, "x": n / 8, "size": sizes}, index=index)
    frame["text"] = frame["n"].astype("str") + " é"
    # Its categories are too large for one message.
    frame["id"] = frame["text"].astype("category")
    return frame


FRAME = sample()
TABLE = pa.Table.from_pandas(FRAME)


def bearing(token: str, **options: object) -> Any:
    headers = [(b"authorization", f"Bearer {token}".encode())]
    return flight.FlightCallOptions(headers=headers, **options)


class Guard(flight.ServerMiddlewareFactory):  # type: ignore[misc]
    def start_call(self, info: object, headers: dict[str, list[str]]) -> None:
        if headers.get("authorization") != [f"Bearer {TOKEN}"]:
            raise flight.FlightUnauthenticatedError("no entry")


class Server(flight.FlightServerBase):  # type: ignore[misc]
    """Offers a table in three parts, one of them compressed."""

    def __init__(self, cert: bytes, key: bytes) -> None:
        where = "grpc+tls://127.0.0.1"
        super().__init__(f"{where}:0", tls_certificates=[(cert, key)], middleware={"g": Guard()})
        self.url = f"{where}:{self.port}"
        self.table = TABLE
        self.stored: list[pa.Table] = []
        self.breaks = False

    def list_flights(self, context: object, criteria: bytes) -> Iterator[Any]:
        yield self.get_flight_info(context, NAME)

    def get_flight_info(self, context: object, descriptor: object) -> Any:
        places = [[], [self.url], []]
        endpoints = [flight.FlightEndpoint(str(i), where) for i, where in enumerate(places)]
        return flight.FlightInfo(self.table.schema, NAME, endpoints, len(self.table), -1)

    def do_get(self, context: object, ticket: Any) -> Any:
        size = -(-len(self.table) // 3)
        part = self.table.slice(int(ticket.ticket) * size, size)
        options = pa.ipc.IpcWriteOptions(compression="zstd" if ticket.ticket == b"1" else None)
        reader = pa.RecordBatchReader.from_batches(part.schema, self.batches(part))
        return flight.RecordBatchStream(reader, options=options)

    def batches(self, part: pa.Table) -> Iterator[pa.RecordBatch]:
        yield from part.to_batches()
        if self.breaks:
            raise flight.FlightInternalError("no disk")

    def do_put(self, context: object, descriptor: object, reader: Any, writer: object) -> None:
        self.stored.append(reader.read_all())


class Flight(unittest.TestCase):
    def setUp(self) -> None:
        folder = Path(self.enterContext(tempfile.TemporaryDirectory()))
        command = """openssl req -x509 -newkey rsa:2048 -nodes -days 1 -subj /CN=test
            -addext subjectAltName=IP:127.0.0.1 -keyout key -out cert"""
        subprocess.run(command.split(), cwd=folder, check=True, capture_output=True)
        self.cert, self.key = ((folder / name).read_text() for name in ("cert", "key"))
        self.file = folder / "t.arrow"
        feather.write_feather(TABLE, self.file)

    def command(self, action: str, url: str, **options: object) -> list[str]:
        script = Path(__file__).with_name("flight.js")
        return ["node", str(script), action, str(self.file), url, json.dumps(options)]

    def ours(self, *, tls: bool = True, **options: object) -> Any:
        """pyarrow's client of our server."""
        if tls:
            options["tls"] = {"cert": self.cert, "key": self.key}
        command = self.command("serve", "", token=TOKEN, **options)
        pipe = subprocess.PIPE
        node = self.enterContext(subprocess.Popen(command, stdin=pipe, stdout=pipe, text=True))
        assert node.stdout
        url, roots = node.stdout.readline().strip(), self.cert.encode() if tls else None
        return self.enterContext(flight.connect(url, tls_root_certs=roots, generic_options=DIRECT))

    def theirs(self) -> Server:
        server = Server(self.cert.encode(), self.key.encode())
        self.addCleanup(server.shutdown)
        return server

    def ask(self, action: str, server: Server, token: str = TOKEN) -> str:
        """What our client prints, which is an error if it fails."""
        command = self.command(action, server.url, token=token, ca=self.cert)
        done = subprocess.run(command, check=False, capture_output=True, text=True)
        return done.stdout + done.stderr

    def assert_is_sample(self, table: pa.Table) -> None:
        pd.testing.assert_frame_equal(table.to_pandas(), FRAME, check_freq=False)

    def test_pyarrow_reads_our_endpoints(self) -> None:
        for tls in (False, True):
            client, call = self.ours(tls=tls, endpoints=3), bearing(TOKEN)
            [listed] = client.list_flights(options=call)
            info = client.get_flight_info(listed.descriptor, call)
            self.assertEqual((info.total_records, len(info.endpoints)), (ROWS, 3))
            parts = [client.do_get(it.ticket, call).read_all() for it in info.endpoints]
            self.assertEqual(client.get_schema(NAME, call).schema, parts[0].schema)
            self.assertEqual(info.schema, parts[0].schema)
            self.assert_is_sample(pa.concat_tables(parts))

    def test_pyarrow_is_told_what_is_wrong(self) -> None:
        client = self.ours()
        with self.assertRaisesRegex(flight.FlightUnauthenticatedError, "token is wrong"):
            client.get_flight_info(NAME, bearing("other"))
        with self.assertRaisesRegex(pa.ArrowKeyError, "unknown ticket"):
            client.do_get(flight.Ticket("u"), bearing(TOKEN)).read_all()
        with self.assertRaisesRegex(flight.FlightUnauthorizedError, "allowPut"):
            self.put(client, TABLE)

    def put(self, client: Any, table: pa.Table, **options: object) -> None:
        name = flight.FlightDescriptor.for_path("u")
        writer, _ = client.do_put(name, table.schema, bearing(TOKEN, **options))
        with writer:
            writer.write_table(table)

    def test_pyarrow_puts_to_our_server(self) -> None:
        client = self.ours(allowPut=True, maxPutBytes=50_000_000)
        self.put(client, TABLE)
        packed = pa.ipc.IpcWriteOptions(compression="zstd")
        with self.assertRaisesRegex(pa.ArrowException, "maxPutBytes"):
            self.put(client, pa.table({"n": np.zeros(10**7)}), write_options=packed)
        self.assert_is_sample(client.do_get(flight.Ticket("u"), bearing(TOKEN)).read_all())

    def test_we_read_its_endpoints(self) -> None:
        server = self.theirs()
        self.assertEqual(json.loads(self.ask("list", server)), [{"name": "t", "rows": ROWS}])
        self.file.unlink()
        self.assertEqual(self.ask("read", server), "")
        self.assert_is_sample(feather.read_table(self.file))

    def test_we_read_dictionaries_that_change(self) -> None:
        server = self.theirs()
        words = [["b", "a"], ["c", None], ["a", "d"]]
        server.table = pa.table(
            {"k": pa.chunked_array(pa.array(it).dictionary_encode() for it in words)}
        )
        self.assertEqual(self.ask("read", server), "")
        found = feather.read_table(self.file)["k"]
        self.assertTrue(pa.types.is_dictionary(found.type))
        self.assertEqual(found.to_pylist(), server.table["k"].to_pylist())

    def test_we_report_its_errors(self) -> None:
        server = self.theirs()
        self.assertRegex(self.ask("read", server, "other"), "FlightError: .*no entry")
        server.breaks = True
        self.assertRegex(self.ask("read", server), "FlightError: .*no disk")

    def test_we_put_all_or_nothing(self) -> None:
        server = self.theirs()
        self.assertIn("OverflowError", self.ask("failingPut", server))
        self.assertEqual(self.ask("put", server), "")
        [stored] = server.stored
        self.assert_is_sample(stored)


if __name__ == "__main__":
    unittest.main()
