"""Memory that a Node process reads and writes as a file. Cells cross there, and not in pipes."""

import ctypes
import mmap
import os
from collections.abc import Iterable, Iterator
from io import FileIO
from itertools import accumulate
from pickle import PickleBuffer

from sunbear_ray.frames import Message

# Where each part starts, and then where the last ends; and their bytes.
Block = tuple[list[int], PickleBuffer]

# Fresh pages cost more than a copy does, so this many are kept from one use to the next.
KEPT_BYTES = 2**27
MFD_CLOEXEC = 1


def blocks_in(room: memoryview, blocks: list[list[int]]) -> Iterator[Block]:
    """Those that follow one another there, from the sizes of their parts."""
    for sizes in blocks:
        starts = [0, *accumulate(sizes)]
        yield starts, PickleBuffer(room[: starts[-1]])
        room = room[starts[-1] :]


def part_of(block: Block, part: int) -> memoryview:
    starts, cells = block
    return memoryview(cells).cast("B")[starts[part] : starts[part + 1]]


class Shelf:
    """It has no name, so no kill can leave it behind."""

    def __init__(self) -> None:
        # The `os` of conda-forge's Python lacks this call.
        self.file = FileIO(ctypes.CDLL(None).memfd_create(b"sunbear", MFD_CLOEXEC), "r+")
        self.path = f"/proc/{os.getpid()}/fd/{self.file.fileno()}"
        self.map(KEPT_BYTES)

    def map(self, size: int) -> None:
        self.file.truncate(size)
        self.pages = mmap.mmap(self.file.fileno(), size)

    def room(self, size: int) -> memoryview:
        """At least that many of its first bytes, which are as they were."""
        if size > len(self.pages):
            self.map(size)
        return memoryview(self.pages)

    def lay(self, parts: Iterable[memoryview]) -> Message:
        """Puts some parts one after another, in place of what it held."""
        self.clear()
        end, sizes = 0, []
        for part in parts:
            sizes.append(len(part))
            self.room(end + len(part))[end : end + len(part)] = part
            end += len(part)
        return {"path": self.path, "sizes": sizes}

    def clear(self) -> None:
        if os.fstat(self.file.fileno()).st_size > KEPT_BYTES:
            self.map(KEPT_BYTES)
