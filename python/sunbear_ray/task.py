"""What Ray runs on a node: it hands an order to that worker's own Node process.

It is sent to the nodes by value, so they need no Python package but Ray.
"""

import ctypes
import json
import mmap
import os
import select
import signal
import subprocess
import sys
import time
from io import FileIO
from pickle import PickleBuffer

from ray.experimental import internal_kv

from sunbear_ray import frames

Block = list[PickleBuffer]

PR_SET_PDEATHSIG = 1
POLL_SECONDS = 0.1
ARENA_BYTES = 2**27


def failure(name: str, message: str) -> RuntimeError:
    """An error of sunbear's, which another try would meet again."""
    return RuntimeError(json.dumps({"name": name, "message": message}))


def check(flag: str) -> None:
    if internal_kv._internal_kv_exists(flag):
        raise InterruptedError("the task was cancelled")


def die_with_parent() -> None:
    if sys.platform == "linux":
        ctypes.CDLL(None).prctl(PR_SET_PDEATHSIG, signal.SIGKILL)


class Arena:
    """Room for a task's results, which the next task uses again: fresh pages cost more than a pipe."""

    def __init__(self) -> None:
        self.room = memoryview(mmap.mmap(-1, ARENA_BYTES, mmap.MAP_PRIVATE))
        self.used = 0

    def allocate(self, size: int) -> memoryview:
        if self.used + size > ARENA_BYTES:
            return frames.fresh(size)
        self.used += size
        return self.room[self.used - size : self.used]


class Child:
    """A Node process, which lives from task to task."""

    def __init__(self, command: list[str]) -> None:
        self.raylet = os.getppid()
        (its_orders, orders), (replies, its_replies) = os.pipe(), os.pipe()
        self.orders, self.replies = FileIO(orders, "w"), FileIO(replies, "r")
        try:
            self.process = subprocess.Popen(
                command,
                pass_fds=(its_orders, its_replies),
                env={**os.environ, "SUNBEAR_PIPES": f"{its_orders},{its_replies}"},
                preexec_fn=die_with_parent,
            )
        except OSError as error:
            raise failure("SunbearError", f"{cannot_start(command)} ({error.strerror})") from None
        finally:
            os.close(its_orders)
            os.close(its_replies)
        frames.widen(self.orders)
        frames.widen(self.replies)
        self.has_spoken = False
        self.arena = Arena()
        self.flag = ""
        self.next_poll = 0.0

    def wait(self) -> None:
        """Polls, for a task may be cancelled, and Ray leaves one running if its node dies."""
        while True:
            if time.monotonic() > self.next_poll:
                self.next_poll = time.monotonic() + POLL_SECONDS
                if os.getppid() != self.raylet:
                    self.stop()
                    os._exit(1)
                check(self.flag)
            if select.select([self.replies], [], [], POLL_SECONDS)[0]:
                return

    def stop(self) -> None:
        self.process.kill()
        self.process.wait()
        self.orders.close()
        self.replies.close()

    def perform(self, order: str, flag: str, reads: tuple[Block, ...], makes: list[Block]) -> bytes:
        self.flag, self.next_poll = flag, time.monotonic() + POLL_SECONDS
        # Ray has copied the last task's results by now.
        self.arena.used = 0
        if not self.has_spoken:
            frames.receive(self.replies, self.wait)
            self.has_spoken = True
        frames.send(self.orders, {}, order.encode())
        while True:
            message, body = frames.receive(self.replies, self.wait, self.arena.allocate)
            match message:
                case {"read": block, "part": first, "parts": count}:
                    for part in reads[block][first : first + count]:
                        frames.send(self.orders, {}, memoryview(part))
                case {"write": block}:
                    makes[block].append(PickleBuffer(body))
                case {"error": error}:
                    raise failure(error["name"], error["message"])
                case _:
                    return bytes(body)


def cannot_start(command: list[str]) -> str:
    return (
        f"a node could not start `{' '.join(command)}`. Install Node and sunbear on every node, "
        "and if they are not where the driver's are, pass { node, packageRoot } to connect"
    )


children: list[Child] = []


def perform(
    command: list[str], order: str, blocks: int, flag: str, queued: bool, *reads: Block
) -> object:
    """Gives the order's report, and then the blocks that it makes."""
    if queued:
        check(flag)
    child = children.pop() if children else Child(command)
    makes: list[Block] = [[] for _ in range(blocks)]
    try:
        report = child.perform(order, flag, reads, makes)
    except RuntimeError:
        children.append(child)
        raise
    except (EOFError, BrokenPipeError):
        child.stop()
        status = child.process.returncode
        if not child.has_spoken and status == 1:
            raise failure("SunbearError", cannot_start(command)) from None
        raise ChildProcessError(f"a worker's Node process ended with status {status}") from None
    except BaseException:
        child.stop()
        raise
    children.append(child)
    return (report, *makes) if makes else report
