"""Turns a Node driver's requests into Ray's calls. Node names the blocks; this holds their refs."""

import json
import threading
from collections.abc import Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from io import RawIOBase
from pickle import PickleBuffer
from typing import Any

import ray
from ray import exceptions

from sunbear_ray import frames, task
from sunbear_ray.frames import Bytes, Message

OUT_OF_ROOM = (
    exceptions.OutOfMemoryError,
    exceptions.ObjectStoreFullError,
    exceptions.OutOfDiskError,
)

# Each request that is in flight waits on a thread.
MOST_REQUESTS = 256


def described(error: Exception) -> Message:
    cause = error.cause if isinstance(error, exceptions.RayTaskError) else error
    if type(cause) is RuntimeError and str(cause).startswith("{"):
        return dict(json.loads(str(cause)))
    name = "MemoryError" if isinstance(cause, OUT_OF_ROOM) else "SunbearError"
    return {"name": name, "message": f"the cluster failed: {type(cause).__name__}: {cause}"}


def parts_of(block: Any, first: int, count: int) -> Iterator[Bytes]:
    yield from ray.get(block)[first : first + count]


class Bridge:
    def __init__(self, requests: RawIOBase, replies: RawIOBase, command: list[str]) -> None:
        for module in (frames, task):
            ray.cloudpickle.register_pickle_by_value(module)
        self.perform: Any = ray.remote(
            num_cpus=1, max_retries=3, retry_exceptions=[ChildProcessError]
        )(task.perform)
        self.requests = requests
        self.replies = replies
        self.command = command
        self.blocks: dict[int, Any] = {}
        self.running: dict[int, list[Any]] = {}
        self.sending = threading.Lock()
        self.waiters = ThreadPoolExecutor(MOST_REQUESTS)

    def send(self, message: Message, body: Bytes = b"") -> None:
        with self.sending:
            frames.send(self.replies, message, body)

    def answer(self, request: int, items: Iterable[Bytes]) -> None:
        """Sends a request's items as they come. The driver knows how many to expect."""
        try:
            for item in items:
                self.send({"id": request}, item)
        except Exception as error:
            self.refuse(request, error)
        self.running.pop(request, None)

    def refuse(self, request: int, error: Exception) -> None:
        self.cancel(request)
        self.send({"id": request, "error": described(error)})

    def cancel(self, request: int) -> None:
        for report in self.running.pop(request, []):
            ray.cancel(report)

    def submit(self, order: str, reads: list[int], makes: list[int]) -> Any:
        refs = self.perform.options(num_returns=1 + len(makes)).remote(
            self.command, order, len(makes), *(self.blocks[name] for name in reads)
        )
        if not makes:
            return refs
        self.blocks.update(zip(makes, refs[1:], strict=True))
        return refs[0]

    def size(self) -> bytes:
        cores = int(ray.cluster_resources().get("CPU", 1))
        machines = sum(node["Alive"] for node in ray.nodes())
        return json.dumps({"cores": cores, "machines": machines}).encode()

    def put(self, block: int, sizes: list[int], body: bytearray) -> None:
        parts, rest = [], memoryview(body)
        for size in sizes:
            parts.append(PickleBuffer(rest[:size]))
            rest = rest[size:]
        self.blocks[block] = ray.put(parts)

    def handle(self, message: Message, body: bytearray) -> None:
        match message:
            case {"id": request, "size": _}:
                self.answer(request, [self.size()])
            case {"put": block, "sizes": sizes}:
                self.put(block, sizes, body)
                if "id" in message:
                    self.answer(message["id"], [b""])
            case {"id": request, "get": block, "part": first, "parts": count}:
                self.waiters.submit(
                    self.answer, request, parts_of(self.blocks[block], first, count)
                )
            case {"id": request, "run": tasks}:
                reports = self.running[request] = []
                for each in tasks:
                    reports.append(self.submit(**each))
                self.waiters.submit(self.answer, request, map(ray.get, reports))
            case {"cancel": request}:
                self.cancel(request)
            case {"free": names}:
                for name in names:
                    self.blocks.pop(name, None)

    def serve(self) -> None:
        """Raises EOFError when the driver closes its end, or dies."""
        while True:
            message, body = frames.receive(self.requests)
            try:
                self.handle(message, body)
            except Exception as error:
                self.refuse(message.get("id", -1), error)
