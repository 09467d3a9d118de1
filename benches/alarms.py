"""How often the checks of gauss fail on good data, and how often they notice a change, by seeded simulation."""

import itertools
import subprocess
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from typing import Any

import numpy as np
import orjson
import polars as pl
from timing import Array

LEVELS = (0.05, 0.01)
BASELINES = 5_000
PAIRS = 4_000
TABLE_ROWS = 20


def fits(random: np.random.Generator, count: int, rows: int, root: Array, kind: str) -> Iterator[dict[str, Any]]:
    for _ in range(count):
        sample = random.standard_normal((rows, len(root))) @ root.T
        cov = np.atleast_2d(np.cov(sample, rowvar=False))
        shaped = {"full": cov, "diagonal": cov.diagonal(), "spherical": cov.diagonal().mean()}[kind]
        yield {
            "mean": sample.mean(axis=0).tolist(),
            "cov": shaped.tolist(),
            "fitted": {"rows": rows, "ddof": 1, "kind": kind},
        }


def scores(gauss: str, random: np.random.Generator, rows: int, root: Array, kind: str) -> Array:
    """Return the p-values of a table of new rows under each baseline."""
    found = []
    # Every row is also scored under every other group, so a call takes only a few.
    for _ in range(BASELINES // 250):
        specs = b"\n".join(
            orjson.dumps(spec | {"group": str(i)}) for i, spec in enumerate(fits(random, 250, rows, root, kind))
        )
        new = pl.DataFrame(random.standard_normal((250 * TABLE_ROWS, len(root))) @ root.T)
        new.with_columns(group=np.arange(len(new)) // TABLE_ROWS).write_csv("new.csv")
        command = [gauss, "pdf", "--points", "new.csv", "--by", "group", "--fields", "p_value", "--format", "csv"]
        found.append(pl.read_csv(subprocess.check_output(command, input=specs)).to_numpy().reshape(-1, TABLE_ROWS))
    return np.vstack(found)


def drifts(gauss: str, a: Iterator[dict[str, Any]], b: Iterator[dict[str, Any]]) -> Array:
    def p_value(pair: tuple[dict[str, Any], dict[str, Any]]) -> float:
        return float(orjson.loads(subprocess.check_output([gauss, "compare", *map(orjson.dumps, pair)]))["p_value"])

    with ThreadPoolExecutor(2) as pool:
        return np.array(list(pool.map(p_value, zip(a, b, strict=True))))


def calibration(gauss: str) -> None:
    random = np.random.default_rng(0)
    print("| kind | rows | variables | `pdf` at 5%, 1% | `--familywise` | `compare` |\n|---|---|---|---|---|---|")
    for kind, (rows, size) in itertools.product(
        ["full", "diagonal", "spherical"], [(5, 1), (5, 3), (12, 10), (40, 5), (1000, 10)]
    ):
        roots = {"full": random.standard_normal((size, size)), "diagonal": np.diag(random.uniform(0.1, 10, size))}
        root = roots.get(kind, np.eye(size))
        each = scores(gauss, random, rows, root, kind)
        pairs = drifts(gauss, fits(random, PAIRS, rows, root, kind), fits(random, PAIRS, min(rows, 20), root, kind))
        rates = [
            ", ".join(f"{np.mean(p < level):.1%}" for level in LEVELS)
            for p in (each, TABLE_ROWS * each.min(axis=1), pairs)
        ]
        print(f"| {kind} | {rows} | {size} | {' | '.join(rates)} |", flush=True)

    print("\n| change, with 40 rows a side | noticed at 5% |\n|---|---|")
    root = np.linalg.cholesky(np.array([[1, 0.5], [0.5, 1]]))
    moved = (spec | {"mean": np.add(spec["mean"], [1, 0]).tolist()} for spec in fits(random, 500, 40, root, "full"))
    changes = {
        "a mean moves by one standard deviation": moved,
        "a standard deviation doubles": fits(random, 500, 40, root * [[2], [1]], "full"),
        "a correlation goes from 0.5 to -0.5": fits(random, 500, 40, root * [[-1], [1]], "full"),
    }
    for name, changed in changes.items():
        print(f"| {name} | {np.mean(drifts(gauss, fits(random, 500, 40, root, 'full'), changed) < 0.05):.0%} |")
