"""Messages on a pipe: two lengths, some JSON, and some bytes. lib/ray/frames.ts is the other end."""

import fcntl
import json
import struct
import sys
from collections.abc import Callable
from contextlib import suppress
from io import RawIOBase
from typing import Any

Message = dict[str, Any]
Bytes = bytes | bytearray | memoryview

LENGTHS = "<II"


def widen(pipe: RawIOBase) -> None:
    """With a megabyte of room, most parts cross in one write."""
    if sys.platform == "linux":
        with suppress(OSError):
            fcntl.fcntl(pipe, fcntl.F_SETPIPE_SZ, 1 << 20)


def send(pipe: RawIOBase, message: Message, body: Bytes = b"") -> None:
    text = json.dumps(message).encode()
    cells = memoryview(body).cast("B")
    for rest in (memoryview(struct.pack(LENGTHS, len(text), len(cells)) + text), cells):
        while rest:
            rest = rest[pipe.write(rest) :]


def fresh(size: int) -> memoryview:
    return memoryview(bytearray(size))


def receive(
    pipe: RawIOBase,
    wait: Callable[[], None] = lambda: None,
    allocate: Callable[[int], memoryview] = fresh,
) -> tuple[Message, memoryview]:
    """The next message. `wait` is called before each read. Raises EOFError if there is no more."""

    def filled(room: memoryview) -> memoryview:
        rest = room
        while rest:
            wait()
            count = pipe.readinto(rest)
            if not count:
                raise EOFError
            rest = rest[count:]
        return room

    text_size, body_size = struct.unpack(LENGTHS, filled(fresh(struct.calcsize(LENGTHS))))
    return json.loads(bytes(filled(fresh(text_size)))), filled(allocate(body_size))
