"""Times scikit-learn for the `ml` targets. It prints, for each model, its times and its objective."""

import json
import sys
import time
from collections.abc import Callable
from typing import Any

import numpy as np
from sklearn.cluster import KMeans
from sklearn.decomposition import PCA
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import log_loss
from threadpoolctl import threadpool_limits


def main() -> None:
    job = json.loads(sys.argv[1])
    columns = np.fromfile(job["path"]).reshape(job["features"] + 1, -1)
    x, y = np.ascontiguousarray(columns[:-1].T), columns[-1].astype(int)
    models: dict[str, tuple[Any, Callable[[Any], float]]] = {
        "KMeans": (KMeans(job["clusters"], random_state=0), lambda it: it.inertia_),
        "LogisticRegression": (LogisticRegression(), lambda it: log_loss(y, it.predict_proba(x))),
        "PCA": (PCA(5), lambda it: 1 - it.explained_variance_ratio_.sum()),
    }
    results = {}
    with threadpool_limits(job["threads"]):
        for name, (model, objective) in models.items():
            samples = []
            for _ in range(1 + job["repeats"]):
                start = time.perf_counter()
                model.fit(x, y)
                samples.append(1000 * (time.perf_counter() - start))
            results[name] = {"samplesMs": samples[1:], "objective": float(objective(model))}
    print(json.dumps(results))


if __name__ == "__main__":
    main()
