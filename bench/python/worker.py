"""The twin of src/worker.ts, for pandas. It leaves each answer in a file, for Node to digest."""

import gc
import json
import os
import resource
import subprocess
import sys
import time
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

import pandas as pd

from queries import SUITES, Inputs, Query

Report = dict[str, object]

LINUX = sys.platform == "linux"
TICK_MS = 10


@dataclass(frozen=True)
class Job:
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


def import_ms() -> float:
    script = "from time import perf_counter as now; t = now(); import pandas; print(now() - t)"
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
    """The slowest of `count` samples, and their `Timing`."""
    before, start = others_ms(), time.perf_counter()
    samples: list[float] = []
    while len(samples) < count:
        gc.collect()
        if LINUX and not samples:
            Path("/proc/self/clear_refs").write_text("5")
        samples.append(sample_ms())
    used_ms = max(0, others_ms() - before - 2 * TICK_MS)
    available_ms = 1e3 * (time.perf_counter() - start) * (os.cpu_count() or 1)
    return max(samples), {
        "samplesMs": samples,
        "peakMB": peak_resident_bytes() / 1e6,
        "othersShare": used_ms / available_ms,
    }


def time_query(job: Job, queries: dict[str, Query], name: str) -> Report:
    def sample_ms() -> float:
        return import_ms() if name == "import" else elapsed_ms(queries[name], job.calls[name])

    warm_up_ms, timing = take(sample_ms, 1)
    if warm_up_ms <= job.slow_ms:
        _, timing = take(sample_ms, job.repeats)
    return {"timing": timing}


def check_query(job: Job, queries: dict[str, Query], name: str) -> Report:
    if name == "import":
        return {}
    result = queries[name]()
    if isinstance(result, Path):
        return {"file": str(result)}
    frame = pd.DataFrame(result)
    # A named index holds the keys of groups. Any other only numbers the rows.
    frame = frame.reset_index(drop=frame.index.name is None)
    path = Path(job.scratch, f"{name}.parquet")
    frame.set_axis([str(j) for j in range(frame.shape[1])], axis=1).to_parquet(path, index=False)
    return {"file": str(path)}


def main() -> None:
    job = Job(**json.loads(sys.argv[1]))
    queries = SUITES[job.suite](Inputs(Path(job.folder), Path(job.scratch), job.friendly))
    for step in (time_query, check_query):
        for name in job.calls:
            try:
                report = step(job, queries, name)
            except Exception as error:  # noqa: BLE001 - reported as this query's failure
                report = {"error": repr(error)}
            print(json.dumps({"query": name, **report}), flush=True)


if __name__ == "__main__":
    main()
