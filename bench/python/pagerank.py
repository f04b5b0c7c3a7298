"""Times PageRank as a SciPy sparse iteration, for the `science` targets, and saves the ranks."""

import json
import sys
import time
from typing import Any

import numpy as np
from scipy import sparse

ALPHA = 0.85


def iterate(transitions: Any, outflow: Any, tol: float) -> Any:
    size = len(outflow)
    stuck = np.flatnonzero(outflow == 0)
    ranks = np.full(size, 1 / size)
    while True:
        last = ranks
        ranks = ALPHA * (transitions @ last) + (ALPHA * last[stuck].sum() + 1 - ALPHA) / size
        if np.abs(ranks - last).sum() < size * tol:
            return ranks


def main() -> None:
    job = json.loads(sys.argv[1])
    source, target = np.fromfile(job["path"], dtype=np.int32).reshape(2, -1)
    size = job["nodes"]
    totals, iterations = [], []
    for _ in range(1 + job["repeats"]):
        start = time.perf_counter()
        outflow = np.bincount(source, minlength=size)
        transitions = sparse.csr_array((1 / outflow[source], (target, source)), shape=(size, size))
        built = time.perf_counter()
        ranks = iterate(transitions, outflow, job["tol"])
        totals.append(1000 * (time.perf_counter() - start))
        iterations.append(1000 * (time.perf_counter() - built))
    ranks.tofile(job["path"])
    print(json.dumps({"totalsMs": totals[1:], "iterationsMs": iterations[1:]}))


if __name__ == "__main__":
    main()
