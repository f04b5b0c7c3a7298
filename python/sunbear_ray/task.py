"""What Ray runs on a node: it hands an order to that worker's own Node process.

It is sent to the nodes by value, so they need no Python package but Ray.
"""

import ctypes
import json
import os
import select
import signal
import subprocess
import time
from io import FileIO

from ray.experimental import internal_kv

from sunbear_ray import frames
from sunbear_ray.shelf import Block, Shelf, blocks_in, part_of

PR_SET_PDEATHSIG = 1
POLL_SECONDS = 0.1


def failure(name: str, message: str) -> RuntimeError:
    """An error of sunbear's, which another try would meet again."""
    return RuntimeError(json.dumps({"name": name, "message": message}))


def check(flag: str) -> None:
    if internal_kv._internal_kv_exists(flag):
        raise InterruptedError("the task was cancelled")


def die_with_parent() -> None:
    ctypes.CDLL(None).prctl(PR_SET_PDEATHSIG, signal.SIGKILL)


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
        self.has_spoken = False
        self.inbox, self.outbox = Shelf(), Shelf()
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

    def perform(self, order: str, flag: str, reads: tuple[Block, ...]) -> list[bytes | Block]:
        self.flag, self.next_poll = flag, time.monotonic() + POLL_SECONDS
        # Ray has copied the last task's results by now.
        self.outbox.clear()
        if not self.has_spoken:
            frames.receive(self.replies, self.wait)
            self.has_spoken = True
        frames.send(self.orders, {"outbox": self.outbox.path}, order.encode())
        while True:
            message, body = frames.receive(self.replies, self.wait)
            match message:
                case {"lay": parts}:
                    laid = self.inbox.lay(part_of(reads[block], part) for block, part in parts)
                    frames.send(self.orders, laid)
                case {"error": error}:
                    raise failure(error["name"], error["message"])
                case {"made": made}:
                    return [bytes(body), *blocks_in(self.outbox.room(sum(map(sum, made))), made)]


def cannot_start(command: list[str]) -> str:
    return (
        f"a node could not start `{' '.join(command)}`. Install Node and sunbear on every node, "
        "and if they are not where the driver's are, pass { node, packageRoot } to connect"
    )


children: list[Child] = []


def perform(command: list[str], order: str, flag: str, queued: bool, *reads: Block) -> object:
    """Gives the order's report, and then the blocks that it makes."""
    if queued:
        check(flag)
    child = children.pop() if children else Child(command)
    try:
        results = child.perform(order, flag, reads)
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
    return tuple(results) if len(results) > 1 else results[0]
