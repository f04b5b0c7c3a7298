"""Records scikit-learn's answers in recorded.json, which recorded.test.ts compares with ours.

Run it with a Python that has scikit-learn: python test/ml/record.py
"""

import json
import re
from pathlib import Path
from typing import Any

import numpy as np
import sklearn
from sklearn import (
    cluster,
    decomposition,
    linear_model,
    metrics,
    naive_bayes,
    neighbors,
    preprocessing,
    svm,
)
from sklearn.feature_extraction import text

Record = dict[str, Any]

random = np.random.default_rng(7)


TEXTS = [
    "The bear saw the sun, and the sun saw the bear.",
    "A bear eats 12 figs; a FOX eats no_figs",
    "Été à Orléans: l'été d'un ours",
    "",
    "sun and rain and figs and bear",
    "The fox saw the bear, the bear, the ÉTÉ sun and a moon",
    "nothing known",
]


def snake(name: str) -> str:
    return name if name == "C" else re.sub("[A-Z]", lambda it: "_" + it[0].lower(), name)


def in_python(options: Record) -> Record:
    return {
        snake(name): tuple(value) if name.endswith("Range") else value
        for name, value in options.items()
    }


def plain(value: Any) -> Any:
    """JSON's types, with ten digits to a float."""
    if isinstance(value, np.ndarray | np.generic):
        return plain(value.tolist())
    if isinstance(value, list | tuple):
        return [plain(item) for item in value]
    if isinstance(value, dict):
        return {key: plain(item) for key, item in value.items()}
    return float(f"{value:.10g}") if isinstance(value, float) else value


def data_sets() -> dict[str, Record]:
    """Columns of unlike scales and offsets. A model is asked about the `query` rows."""
    hidden = random.normal(size=(66, 4))
    x = (hidden @ random.normal(size=(4, 4)) * [1, 5, 0.3, 2] + [0, 20, -1, 3]).round(3)
    scores = hidden[:60] @ random.normal(size=(4, 3)) + random.normal(size=(60, 3))
    table = {"X": x[:60], "query": x[60:]}
    centers = random.uniform(-12, 12, size=(5, 2))
    blobs = (centers[random.integers(5, size=126)] + random.normal(size=(126, 2))).round(3)
    t = np.arange(1, 41) / 8
    powers = np.column_stack([t**power for power in range(1, 8)])
    return {
        "numbers": {**table, "y": (10 + 3 * scores[:, 0]).round(3)},
        "two": {**table, "y": (scores[:, 0] > 0.5).astype(int)},
        "three": {**table, "y": np.array(["a", "b", "c"])[scores.argmax(axis=1)]},
        "blobs": {"X": blobs[:120], "query": blobs[120:]},
        "powers": {"X": np.array(plain(powers)), "y": np.sin(t).round(3)},
        "texts": {"X": TEXTS[:-2], "query": TEXTS[-2:]},
        "words": {"X": random.choice(["p", "q", "r"], size=(12, 2)), "query": [["q", "p"]]},
    }


DATA = data_sets()

# How each estimator is made. Those that iterate are driven to the optimum, and not left near it.
KINDS: dict[str, Any] = {
    "LogisticRegression": lambda penalty="l2", C=1.0, **rest: linear_model.LogisticRegression(
        solver="newton-cholesky", tol=1e-13, C=C if penalty else np.inf, **rest
    ),
    "LinearSVC": lambda **rest: svm.LinearSVC(dual=False, tol=1e-15, max_iter=10**6, **rest),
    "LinearRegression": lambda **rest: linear_model.LinearRegression(tol=1e-15, **rest),
    # The optimum of SGDRegressor's objective.
    "SGDRegressor": lambda alpha=1e-4, **rest: linear_model.Ridge(alpha=alpha * 60, **rest),
    "KMeans": lambda init, **rest: cluster.KMeans(init=np.array(init), **rest),
    "OneHotEncoder": lambda **rest: preprocessing.OneHotEncoder(sparse_output=False, **rest),
    "CountVectorizer": lambda sparse_output, **rest: text.CountVectorizer(**rest),
    "TfidfVectorizer": lambda sparse_output, **rest: text.TfidfVectorizer(**rest),
    "DBSCAN": cluster.DBSCAN,
    "GaussianNB": naive_bayes.GaussianNB,
    "KNeighborsClassifier": neighbors.KNeighborsClassifier,
    "KNeighborsRegressor": neighbors.KNeighborsRegressor,
    "PCA": decomposition.PCA,
    "Binarizer": preprocessing.Binarizer,
    "MaxAbsScaler": preprocessing.MaxAbsScaler,
    "MinMaxScaler": preprocessing.MinMaxScaler,
    "PolynomialFeatures": preprocessing.PolynomialFeatures,
    "StandardScaler": preprocessing.StandardScaler,
}

LINE = "coef intercept predict"
LOGISTIC = "coef intercept classes predict predictProba decisionFunction"
BAYES = "theta var classPrior predict predictProba"
AXES = "components explainedVariance explainedVarianceRatio singularValues transform"
TERMS = "vocabulary transform"
DENSE = {"sparseOutput": False}
START = DATA["blobs"]["X"][:5].tolist()

# An estimator, its options, its data, and the attributes and methods to record.
MODELS: list[tuple[str, Record, str, str]] = [
    ("LinearRegression", {}, "numbers", LINE),
    ("LinearRegression", {"fitIntercept": False}, "numbers", LINE),
    ("LinearRegression", {}, "powers", "coef intercept"),
    ("SGDRegressor", {}, "numbers", LINE),
    ("SGDRegressor", {"alpha": 0.5, "fitIntercept": False}, "numbers", LINE),
    ("LogisticRegression", {}, "two", LOGISTIC),
    ("LogisticRegression", {"penalty": None}, "two", LOGISTIC),
    ("LogisticRegression", {"C": 0.1, "fitIntercept": False}, "two", LOGISTIC),
    ("LogisticRegression", {}, "three", LOGISTIC),
    ("LogisticRegression", {"C": 20, "classWeight": "balanced"}, "three", LOGISTIC),
    ("LinearSVC", {}, "two", LINE + " decisionFunction"),
    ("LinearSVC", {"C": 0.2, "classWeight": {"b": 3}}, "three", LINE),
    ("GaussianNB", {}, "three", BAYES),
    ("GaussianNB", {"priors": [0.9, 0.1], "varSmoothing": 0.01}, "two", BAYES),
    ("KNeighborsClassifier", {}, "three", "predict predictProba"),
    ("KNeighborsClassifier", {"nNeighbors": 4, "weights": "distance"}, "two", "predictProba"),
    ("KNeighborsRegressor", {}, "numbers", "predict"),
    ("KNeighborsRegressor", {"nNeighbors": 1, "weights": "distance"}, "numbers", "predict"),
    ("KMeans", {"nClusters": 5, "init": START}, "blobs", "clusterCenters inertia nIter labels"),
    ("KMeans", {"nClusters": 5, "init": START, "maxIter": 1}, "blobs", "predict transform"),
    ("DBSCAN", {"eps": 0.9}, "blobs", "labels coreSampleIndices"),
    ("DBSCAN", {"eps": 3, "minSamples": 4}, "numbers", "labels coreSampleIndices"),
    ("PCA", {}, "numbers", AXES),
    ("PCA", {"nComponents": 0.95, "whiten": True}, "numbers", AXES),
    ("StandardScaler", {}, "numbers", "mean var scale transform inverseTransform"),
    ("StandardScaler", {"withMean": False}, "numbers", "transform"),
    ("MinMaxScaler", {"featureRange": [-1, 2]}, "numbers", "scale min transform inverseTransform"),
    ("MaxAbsScaler", {}, "numbers", "maxAbs transform"),
    ("Binarizer", {"threshold": 0.5}, "numbers", "transform"),
    ("PolynomialFeatures", {"degree": 3}, "blobs", "transform"),
    ("PolynomialFeatures", {"interactionOnly": True, "includeBias": False}, "two", "transform"),
    ("CountVectorizer", DENSE, "texts", "vocabulary transform"),
    ("CountVectorizer", {**DENSE, "minDf": 2, "maxDf": 0.5, "binary": True}, "texts", TERMS),
    ("CountVectorizer", {**DENSE, "stopWords": ["the"], "ngramRange": [1, 3]}, "texts", TERMS),
    ("CountVectorizer", {**DENSE, "tokenPattern": r"(\w)\w*", "lowercase": False}, "texts", TERMS),
    ("TfidfVectorizer", DENSE, "texts", "idf transform"),
    ("TfidfVectorizer", {**DENSE, "norm": "l1", "sublinearTf": True}, "texts", TERMS),
    ("TfidfVectorizer", {**DENSE, "smoothIdf": False, "maxFeatures": 4}, "texts", TERMS),
    ("OneHotEncoder", {}, "words", "categories transform"),
    ("OneHotEncoder", {"drop": "first"}, "words", "transform"),
]


def model_case(kind: str, options: Record, data: str, names: str) -> Record:
    rows = DATA[data]
    model = KINDS[kind](**in_python(options)).fit(rows["X"], rows.get("y"))

    def answer(name: str) -> Any:
        if hasattr(model, name + "_"):
            return getattr(model, name + "_")
        result = getattr(model, name)(np.array(rows["query"]))
        return result.toarray() if data == "texts" else result

    expected = {name: answer(snake(name)) for name in names.split()}
    return {"kind": kind, "options": options, "data": data, "expected": expected}


def columns() -> Record:
    chances = random.dirichlet([1, 1, 1], size=40).round(2)
    chances[:, 2] = (1 - chances[:, 0] - chances[:, 1]).round(2).clip(0)
    pairs = {
        "bits": random.integers(2, size=(2, 40)),
        "names": random.choice(["a", "b", "c"], size=(2, 40)),
        "flags": random.integers(2, size=(2, 40, 3)),
        "reals": random.normal(size=(2, 40)).round(2),
        "points": random.normal(size=(2, 40, 2)).round(2),
    }
    sides = {f"{name}{side}": pair[side] for name, pair in pairs.items() for side in (0, 1)}
    return {**sides, "chance": chances[:, 0], "chances": chances}


COLUMNS = columns()


def metric_calls() -> list[tuple[str, str, str, Record]]:
    calls: list[tuple[str, str, str, Record]] = []
    averages: dict[str, list[str | None]] = {
        "bits": ["binary"],
        "names": ["micro", "macro", "weighted", None],
        "flags": ["micro", "macro", "weighted", "samples", None],
    }
    for name, ways in averages.items():
        sides = (f"{name}0", f"{name}1")
        calls += [(metric, *sides, {}) for metric in ("accuracyScore", "hammingLoss")]
        for metric in ("precisionScore", "recallScore", "f1Score", "jaccardScore"):
            calls += [(metric, *sides, {"average": way, "zeroDivision": 0}) for way in ways]
    for metric in ("meanSquaredError", "rootMeanSquaredError", "meanAbsoluteError", "r2Score"):
        calls += [(metric, f"{name}0", f"{name}1", {}) for name in ("reals", "points")]
    for metric in ("rocAucScore", "averagePrecisionScore"):
        calls += [(metric, "bits0", "chance", {}), (metric, "flags0", "chances", {})]
    return [
        *calls,
        ("explainedVarianceScore", "reals0", "reals1", {}),
        ("fbetaScore", "bits0", "bits1", {"beta": 2, "posLabel": 0}),
        ("recallScore", "names0", "names1", {"average": "micro", "labels": ["c", "a"]}),
        ("confusionMatrix", "names0", "names1", {}),
        ("confusionMatrix", "names0", "names1", {"labels": ["c", "z", "a"]}),
        ("rocAucScore", "names0", "chances", {"multiClass": "ovr", "average": "weighted"}),
        ("rocCurve", "bits0", "chance", {}),
        ("rocCurve", "bits0", "chance", {"dropIntermediate": False, "posLabel": 0}),
        ("precisionRecallCurve", "bits0", "chance", {}),
        ("logLoss", "bits0", "chance", {}),
        ("logLoss", "names0", "chances", {}),
    ]


def metric_case(name: str, truth: str, predicted: str, options: Record) -> Record:
    metric = getattr(metrics, snake(name))
    expected = metric(COLUMNS[truth], COLUMNS[predicted], **in_python(options))
    if name == "rocCurve":
        # JSON cannot hold the first threshold, which is infinite.
        expected = (*expected[:2], expected[2][1:])
    return {"name": name, "args": [truth, predicted], "options": options, "expected": expected}


def main() -> None:
    best = cluster.KMeans(5, n_init=50, random_state=0).fit(DATA["blobs"]["X"])
    recorded = {
        "scikitLearn": sklearn.__version__,
        "data": DATA,
        "models": [model_case(*case) for case in MODELS],
        "bestInertia": best.inertia_,
        "columns": COLUMNS,
        "metrics": [metric_case(*call) for call in metric_calls()],
    }
    lines = json.dumps(plain(recorded), separators=(",", ":"))
    Path(__file__).with_name("recorded.json").write_text(lines.replace('},{"', '},\n{"') + "\n")


if __name__ == "__main__":
    main()
