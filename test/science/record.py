"""Records the answers of SciPy, NumPy, NetworkX and Shapely, and shapefiles that pyshp wrote.

Run it with a Python that has those: python test/science/record.py
"""

import base64
import datetime
import io
import json
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import networkx as nx
import numpy as np
import scipy
import shapefile
import shapely
from scipy import stats

Record = dict[str, Any]

random = np.random.default_rng(11)
ALTERNATIVES = ["two-sided", "less", "greater"]


def spread(count: int, power: float, step: float) -> Any:
    """A sample that the tests make by the same formula, so that a long one takes no room."""
    return (np.arange(1, count + 1) * step % 1) ** power


def ks_result(result: Any) -> Record:
    return {
        "statistic": result.statistic,
        "pvalue": result.pvalue,
        "statisticLocation": result.statistic_location,
        "statisticSign": result.statistic_sign,
    }


def one_sample_cases() -> Iterator[Record]:
    calls: list[tuple[int, float, str, Record]] = [
        (count, 1 + bend / count**0.5, "uniform", {})
        for count in [1, 2, 7, 40, 140, 141, 900, 5000]
        for bend in [0, 0.9, 2, 3.5, 7]
    ]
    calls += [(60, 1.4, "uniform", {"alternative": side}) for side in ALTERNATIVES[1:]]
    calls += [(60, power, "uniform", {"method": "asymp"}) for power in [1.1, 1.7]]
    calls += [
        (50, 1, name, {"args": args})
        for name, args in [
            ("norm", []),
            ("norm", [0.5, 0.3]),
            ("uniform", [0.1, 0.7]),
            ("expon", [0.05, 0.5]),
            ("logistic", [0.5, 0.2]),
            ("laplace", [0.4, 0.3]),
            ("lognorm", [0.7, 0.05, 0.4]),
            ("weibull_min", [1.5, 0.05, 0.6]),
        ]
    ]
    for count, power, name, options in calls:
        sample = [count, power, 0.6180339887]
        result = stats.kstest(
            spread(count, power, 0.6180339887), getattr(stats, name).cdf, **options
        )
        yield {"sample": sample, "cdf": name, "options": options, **ks_result(result)}


def two_sample_cases() -> Iterator[Record]:
    sizes = [(1, 1, 2), (5, 9, 2), (30, 30, 1.6), (200, 77, 1.3), (10_001, 900, 1.1)]
    for m, n, power in sizes:
        first, second = (m, 1, 0.6180339887), (n, power, 0.4142135623)
        for side in ALTERNATIVES:
            for method in ["auto", "asymp"] if 1 < m < 1000 else ["auto"]:
                options = {"alternative": side, "method": method}
                # In steps of 1/64, so that there are ties.
                samples = [np.floor(64 * spread(*sample)) for sample in [first, second]]
                result = stats.ks_2samp(*samples, **options)
                found = {"statistic": result.statistic, "pvalue": result.pvalue}
                yield {"samples": [first, second], "options": options, **found}


def pearson_cases() -> Iterator[Record]:
    for count, slope in [(2, 1), (3, 1), (12, -0.5), (40, 0.2), (25, 4)]:
        x = random.normal(size=count).round(2)
        y = (slope * x + random.normal(size=count)).round(2)
        tests = {side: stats.pearsonr(x, y, alternative=side) for side in ALTERNATIVES}
        results = {
            side: [test.statistic, test.pvalue, *test.confidence_interval(0.9)]
            for side, test in tests.items()
        }
        yield {"x": x, "y": y, "results": results}


def matrix_cases() -> Iterator[Record]:
    tall = random.integers(-9, 10, size=(14, 4))
    deficient = np.column_stack([tall[:, 0], 2 * tall[:, 0], tall[:, 1], tall[:, 0] - tall[:, 1]])
    shapes = {"tall": tall, "square": tall[:4], "wide": tall[:6].T, "deficient": deficient}
    for name, a in shapes.items():
        b = random.integers(-9, 10, size=(len(a), 2))
        q, r = np.linalg.qr(a)
        u, s, vh = np.linalg.svd(a, full_matrices=False)
        x, residuals, rank, _ = np.linalg.lstsq(a, b)
        case = {"name": name, "a": a, "b": b, "s": s, "x": x, "residuals": residuals, "rank": rank}
        if name != "deficient":
            # The signs are a convention: ours.
            flips = np.sign(np.diag(r))
            turns = np.sign(vh[np.arange(len(vh)), np.abs(vh).argmax(axis=1)])
            case |= {"q": q * flips, "r": (r.T * flips).T, "u": u * turns, "vh": (vh.T * turns).T}
        if name == "square":
            case |= {"solved": np.linalg.solve(a, b), "inverse": np.linalg.inv(a)}
        yield case


def graph_cases() -> Record:
    source, target = random.integers(0, 14, size=45), random.integers(0, 20, size=45)
    weight = np.where(source == 3, 0, random.integers(1, 9, size=45) / 2)
    edges = [(f"n{u}", f"n{v}", float(w)) for u, v, w in zip(source, target, weight, strict=True)]
    graph = nx.MultiDiGraph()
    graph.add_weighted_edges_from(edges)
    first, second, third = list(graph)[:3]
    calls: list[Record] = [
        {},
        {"weight": "weight"},
        {"alpha": 0.5, "tol": 1e-12},
        {"personalization": {first: 1, second: 3, "absent": 2}},
        {"weight": "weight", "dangling": {third: 1}, "nstart": {first: 2}},
    ]
    cases = [
        {"options": call, "ranks": list(nx.pagerank(graph, **{"weight": None, **call}).values())}
        for call in calls
    ]
    return {"edges": edges, "nodes": list(graph), "cases": cases}


def star(x: float, y: float, radius: float, corners: int) -> Any:
    angles = np.linspace(0, 2 * np.pi, corners, endpoint=False)
    radii = radius * random.uniform(0.6, 1, size=corners)
    return np.column_stack([x + radii * np.cos(angles), y + radii * np.sin(angles)]).round(2)


def region_cases() -> Record:
    """The points are a grid of half steps, many of which lie on an edge or level with a corner."""
    frame = shapely.box(0, 0, 8, 8).difference(shapely.box(2, 2, 6, 6))
    shapes = [
        shapely.MultiPolygon([frame, shapely.box(3, 3, 5, 5), shapely.box(17, 17, 19, 19)]),
        shapely.Polygon([(4, 0), (12, 8), (4, 16), (6, 8)]),
        shapely.Polygon(star(13, 12, 7, 90), [star(13, 12, 3, 12)]),
        shapely.Polygon([(0.1, 0.1), (19.9, 19.9), (0.1, 19.9)]),
        *(
            shapely.Polygon(star(random.uniform(0, 20), random.uniform(0, 20), 2, 5))
            for _ in range(12)
        ),
    ]
    points = shapely.points([(x / 2, y / 2) for x in range(41) for y in range(41)])
    return {
        "shapes": [shapely.geometry.mapping(shape) for shape in shapes],
        "inside": [np.flatnonzero(shapely.within(points, shape)) for shape in shapes],
    }


def written(kind: int, method: str, calls: list[Any]) -> Record:
    """Each of `calls` is a shape's arguments. A null shape follows them."""
    files = {extension: io.BytesIO() for extension in ["shp", "shx", "dbf"]}
    with shapefile.Writer(shapeType=kind, **files) as writer:
        fields = [("name", "C", 12, 0), ("id", "N", 18, 0), ("area", "N", 10, 3)]
        for field in [*fields, ("open", "L", 1, 0), ("since", "D", 8, 0)]:
            writer.field(*field)
        for i, arguments in enumerate(calls):
            getattr(writer, method)(*arguments)
            writer.record(
                ["Tromsø", "007"][i], [2**53 + 1, -4][i], i, i == 0, datetime.date(1999, 12, 31)
            )
        writer.null()
        writer.record("", None, None, None, None)
    # The header holds the day of writing.
    files["dbf"].getbuffer()[1:4] = bytes([100, 1, 1])
    shapes = shapefile.Reader(**files).shapes()[:-1]
    return {
        "name": method,
        "files": {key: base64.b64encode(file.getvalue()).decode() for key, file in files.items()},
        "geometry": [shape.__geo_interface__ for shape in shapes],
    }


def square(low: float, high: float, *, hole: bool = False) -> list[list[float]]:
    ring = [[low, low], [low, high], [high, high], [high, low], [low, low]]
    return ring[::-1] if hole else ring


def shapefile_cases() -> list[Record]:
    holes = [square(4, 5, hole=True), square(1, 8, hole=True)]
    nested = [holes[0], square(0, 9), square(20, 21), square(2, 7), holes[1]]
    line = [[0, 0], [1, 2]]
    return [
        written(shapefile.POLYGON, "poly", [[nested], [[square(0, 9), holes[0]]]]),
        written(shapefile.POLYLINE, "line", [[[line]], [[line, [[5, 5], [6, 7]]]]]),
        written(shapefile.POINT, "point", [[1.5, 2], [-3, 4]]),
        written(shapefile.MULTIPOINT, "multipoint", [[line], [line[:1]]]),
        written(shapefile.POLYLINEM, "linem", [[[[[0, 0, 7], [1, 2, 8]]]]] * 2),
        written(shapefile.POLYLINEZ, "linez", [[[[[0, 0, 7], [1, 2, 8]]]]] * 2),
        written(shapefile.POINTZ, "pointz", [[1, 2, 7]] * 2),
    ]


def main() -> None:
    recorded = {
        "versions": {it.__name__: it.__version__ for it in [scipy, np, nx, shapely, shapefile]},
        "kstest": list(one_sample_cases()),
        "ks2samp": list(two_sample_cases()),
        "pearsonr": list(pearson_cases()),
        "matrices": list(matrix_cases()),
        "graph": graph_cases(),
        "regions": region_cases(),
        "shapefiles": shapefile_cases(),
    }
    text = json.dumps(recorded, separators=(",", ":"), default=lambda value: value.tolist())
    Path(__file__).with_name("recorded.json").write_text(text.replace('},{"', '},\n{"') + "\n")


if __name__ == "__main__":
    main()
