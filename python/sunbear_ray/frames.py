"""Messages on a pipe: two lengths, some JSON, and some bytes. lib/cluster/ray/frames.ts is the other end."""

import json
import struct
from collections.abc import Callable
from io import RawIOBase
from typing import Any

Message = dict[str, Any]

LENGTHS = "<II"


def send(pipe: RawIOBase, message: Message, body: bytes = b"") -> None:
    text = json.dumps(message).encode()
    rest = memoryview(struct.pack(LENGTHS, len(text), len(body)) + text + body)
    while rest:
        rest = rest[pipe.write(rest) :]


def receive(pipe: RawIOBase, wait: Callable[[], None] = lambda: None) -> tuple[Message, memoryview]:
    """The next message. `wait` is called before each read. Raises EOFError if there is no more."""

    def read(size: int) -> memoryview:
        rest = room = memoryview(bytearray(size))
        while rest:
            wait()
            count = pipe.readinto(rest)
            if not count:
                raise EOFError
            rest = rest[count:]
        return room

    text_size, body_size = struct.unpack(LENGTHS, read(struct.calcsize(LENGTHS)))
    return json.loads(bytes(read(text_size))), read(body_size)
