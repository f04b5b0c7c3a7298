"""The twin of src/worker.ts, for Python. It leaves each answer in a file, for Node to digest."""

import gc
import importlib
import json
import os
import resource
import statistics
import subprocess
import sys
import time
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

from inputs import Inputs

Query = Callable[[], object]
Report = dict[str, object]

LINUX = sys.platform == "linux"
TICK_MS = 10


@dataclass(frozen=True)
class Job:
    library: str
    suite: str
    calls: dict[str, int]  # the queries to run, each with the calls that make one sample
    friendly: bool
    folder: str
    scratch: str
    repeats: int
    slow_ms: float


def elapsed_ms(query: Query, calls: int) -> float:
    start = time.perf_counter()
    for _ in range(calls):
        result = query()  # noqa: F841 - held, so that freeing it is not timed
    return 1e3 * (time.perf_counter() - start) / calls


def import_ms(library: str) -> float:
    script = f"from time import perf_counter as now; t = now(); import {library}; print(now() - t)"
    return 1e3 * float(subprocess.check_output([sys.executable, "-c", script]))


def peak_resident_bytes() -> int:
    if not LINUX:
        return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
    return 1024 * int(Path("/proc/self/status").read_text().split("VmHWM:")[1].split()[0])


def others_ms() -> float:
    if not LINUX:
        return 0
    _, user, nice, system, _, _, _, _, stolen = Path("/proc/stat").read_text().split()[:9]
    return TICK_MS * sum(map(int, (user, nice, system, stolen))) - 1e3 * sum(os.times()[:4])


def take(sample_ms: Callable[[], float], count: int) -> tuple[float, Report]:
    """The median of `count` samples, and their `Timing`."""
    before, start = others_ms(), time.perf_counter()
    samples: list[float] = []
    while len(samples) < count:
        gc.collect()
        if LINUX and not samples:
            Path("/proc/self/clear_refs").write_text("5")
        samples.append(sample_ms())
    used_ms = max(0, others_ms() - before - 2 * TICK_MS)
    available_ms = 1e3 * (time.perf_counter() - start) * (os.cpu_count() or 1)
    return statistics.median(samples), {
        "samplesMs": samples,
        "peakMB": peak_resident_bytes() / 1e6,
        "othersShare": used_ms / available_ms,
    }


class Worker:
    """One suite of one library, whose module has `SUITES`, `SETTINGS` and `save`."""

    def __init__(self, job: Job) -> None:
        self.job = job
        self.library = importlib.import_module(f"{job.library}_queries")
        inputs = Inputs(Path(job.folder), Path(job.scratch), job.friendly)
        self.queries: dict[str, Query] = self.library.SUITES[job.suite](inputs)
        # For each query, what puts the library in the setting that was fastest.
        self.best: dict[str, Callable[[], object]] = {}

    def sample_ms(self, name: str) -> float:
        if name == "import":
            return import_ms(self.job.library)
        return elapsed_ms(self.queries[name], self.job.calls[name])

    def time(self, name: str) -> Report:
        trials = []
        for choose in self.library.SETTINGS:
            choose()
            ms, timing = take(lambda: self.sample_ms(name), 1)
            if ms <= self.job.slow_ms:
                ms, timing = take(lambda: self.sample_ms(name), self.job.repeats)
            trials.append((ms, timing, choose))
        _, timing, self.best[name] = min(trials, key=lambda trial: trial[0])
        return {"timing": timing}

    def check(self, name: str) -> Report:
        if name == "import" or name not in self.best:
            return {}
        self.best[name]()
        result = self.queries[name]()
        if isinstance(result, Path):
            return {"file": str(result)}
        path = Path(self.job.scratch, f"{name}.parquet")
        self.library.save(result, path)
        return {"file": str(path)}


def main() -> None:
    worker = Worker(Job(**json.loads(sys.argv[1])))
    for step in (worker.time, worker.check):
        for name in worker.job.calls:
            try:
                report = step(name)
            except Exception as error:  # noqa: BLE001 - reported as this query's failure
                report = {"error": repr(error)}
            print(json.dumps({"query": name, **report}), flush=True)


if __name__ == "__main__":
    main()
