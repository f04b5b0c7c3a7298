"""Turns a Node driver's requests into Ray's calls. Node names the blocks; this holds their refs."""

import json
import threading
import uuid
from collections import defaultdict, deque
from collections.abc import Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from functools import cache
from io import RawIOBase
from typing import Any

import ray
from ray import exceptions
from ray.experimental import internal_kv

from sunbear_ray import frames, shelf, task
from sunbear_ray.frames import Message
from sunbear_ray.shelf import Shelf, blocks_in, part_of

OUT_OF_ROOM = (
    exceptions.OutOfMemoryError,
    exceptions.ObjectStoreFullError,
    exceptions.OutOfDiskError,
)

# A task is tried again if its process or its node dies, and not if it fails.
TASK_OPTIONS: dict[str, Any] = {
    "num_cpus": 1,
    "max_retries": 3,
    "retry_exceptions": [ChildProcessError],
}

# Each request that is in flight waits on a thread.
MOST_REQUESTS = 256
# Enough that one slow task leaves no core idle, and few enough that a cancelled run drains soon.
TASKS_PER_CORE = 8


@dataclass
class Block:
    """It has its ref once the task that makes it has been submitted."""

    ref: Any = None


@dataclass
class Submission:
    order: str
    reads: list[Block]
    makes: list[Block]


class Run:
    """The tasks of one request.

    They are cancelled through a flag in Ray's key-value store. `ray.cancel` will not do: if it
    meets a task that is just ending, Ray 2.54 fails an assertion and ends this process.
    """

    def __init__(self) -> None:
        self.flag = f"sunbear-cancelled-{uuid.uuid4()}"
        self.cancelled = False
        self.pending: deque[Any] = deque()

    def cancel(self) -> None:
        self.cancelled = True
        internal_kv._internal_kv_put(self.flag, b"")

    def drain(self) -> None:
        if self.pending:
            self.cancel()
            ray.wait(list(self.pending), num_returns=len(self.pending), fetch_local=False)
        if self.cancelled:
            internal_kv._internal_kv_del(self.flag)


def described(error: Exception) -> Message:
    cause = error.cause if isinstance(error, exceptions.RayTaskError) else error
    if type(cause) is RuntimeError and str(cause).startswith("{"):
        return dict(json.loads(str(cause)))
    name = "MemoryError" if isinstance(cause, OUT_OF_ROOM) else "SunbearError"
    return {"name": name, "message": f"the cluster failed: {type(cause).__name__}: {cause}"}


def laid(onto: Shelf, parts: list[tuple[Block, int]]) -> Iterator[bytes]:
    refs = list({block.ref: None for block, _ in parts})
    found = dict(zip(refs, ray.get(refs), strict=True))
    yield json.dumps(onto.lay(part_of(found[block.ref], part) for block, part in parts)).encode()


class Bridge:
    def __init__(self, requests: RawIOBase, replies: RawIOBase, command: list[str]) -> None:
        for module in (frames, shelf, task):
            ray.cloudpickle.register_pickle_by_value(module)
        # Only one: each remote function has its own copy of `task`, and so would start its own Node.
        perform: Any = ray.remote(**TASK_OPTIONS)(task.perform)
        self.making = cache(lambda blocks: perform.options(num_returns=1 + blocks))
        self.requests = requests
        self.replies = replies
        self.command = command
        self.cores = 1
        self.blocks: dict[int, Block] = {}
        self.shelves: dict[int, Shelf] = defaultdict(Shelf)
        self.runs: dict[int, Run] = {}
        self.sending = threading.Lock()
        self.waiters = ThreadPoolExecutor(MOST_REQUESTS)

    def send(self, message: Message, body: bytes = b"") -> None:
        with self.sending:
            frames.send(self.replies, message, body)

    def answer(self, request: int, items: Iterable[bytes]) -> None:
        """Sends a request's items as they come. The driver knows how many to expect."""
        try:
            for item in items:
                self.send({"id": request}, item)
        except Exception as error:
            self.send({"id": request, "error": described(error)})
        if request in self.runs:
            self.runs.pop(request).drain()

    def submit(self, run: Run, each: Submission) -> Any:
        reads = (block.ref for block in each.reads)
        refs = self.making(len(each.makes)).remote(
            self.command, each.order, run.flag, len(run.pending) > 0, *reads
        )
        for b, block in enumerate(each.makes):
            block.ref = refs[1 + b]
        return refs[0] if each.makes else refs

    def reports(self, run: Run, waiting: deque[Submission]) -> Iterator[bytes]:
        while (waiting or run.pending) and not run.cancelled:
            if waiting and len(run.pending) < TASKS_PER_CORE * self.cores:
                run.pending.append(self.submit(run, waiting.popleft()))
            else:
                yield ray.get(run.pending.popleft())

    def submission(self, order: str, reads: list[int], makes: list[int]) -> Submission:
        made = [self.blocks.setdefault(name, Block()) for name in makes]
        return Submission(order, [self.blocks[name] for name in reads], made)

    def size(self) -> bytes:
        self.cores = int(ray.cluster_resources().get("CPU", 1))
        machines = sum(node["Alive"] for node in ray.nodes())
        return json.dumps({"cores": self.cores, "machines": machines}).encode()

    def handle(self, message: Message, body: memoryview) -> None:
        match message:
            case {"id": request, "size": _}:
                self.answer(request, [self.size()])
            case {"put": name, "sizes": sizes}:
                self.blocks[name] = Block(ray.put(next(blocks_in(body, [sizes]))))
                if "id" in message:
                    self.answer(message["id"], [b""])
            case {"id": request, "lay": names, "shelf": number}:
                parts = [(self.blocks[name], part) for name, part in names]
                self.waiters.submit(self.answer, request, laid(self.shelves[number], parts))
            case {"drop": number}:
                self.shelves.pop(number, None)
            case {"id": request, "run": tasks}:
                waiting = deque(self.submission(**each) for each in tasks)
                run = self.runs[request] = Run()
                self.waiters.submit(self.answer, request, self.reports(run, waiting))
            case {"cancel": request} if found := self.runs.get(request):
                found.cancel()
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
                self.send({"id": message.get("id", -1), "error": described(error)})
