"""Time whole gauss processes in turn with the fastest Python route, already imported and warm.

Each job first checks that both sides agree. The result is a set of Markdown tables.
"""

import argparse
import contextlib
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import boxes
import numpy as np
import orjson
import polars as pl
import scipy.linalg
import scipy.special
import scipy.stats
from numpy.typing import NDArray

Array = NDArray[np.float64]


@dataclass
class Job:
    name: str
    arguments: str
    peer: Callable[[Path], object]
    agree: Callable[[Path, Path], bool]


def dump(path: Path, value: object) -> None:
    path.write_bytes(orjson.dumps(value, option=orjson.OPT_SERIALIZE_NUMPY))


def load_spec(path: str | Path) -> tuple[Array, Array]:
    spec = orjson.loads(Path(path).read_bytes())
    return np.array(spec["mean"]), np.array(spec["cov"])


def save_npy(path: Path, array: Array) -> None:
    with path.open("wb") as file:
        np.save(file, array)


def read_csv(path: str | Path) -> Array:
    return pl.read_csv(path).to_numpy()


def read_lines(path: str | Path) -> Array:
    return pl.read_ndjson(path).to_numpy()


def draw(spec: str, rows: int) -> Array:
    mean, cov = load_spec(spec)
    return np.random.default_rng(1).multivariate_normal(mean, cov, rows, method="cholesky", check_valid="ignore")


def frame(rows: Array) -> pl.DataFrame:
    return pl.DataFrame(rows, schema=[f"v{i}" for i in range(rows.shape[1])])


def logpdf(spec: str, points: Array) -> Array:
    return np.asarray(scipy.stats.multivariate_normal(*load_spec(spec)).logpdf(points))


def all_fields(points: Array) -> pl.DataFrame:
    normal = scipy.stats.multivariate_normal(*load_spec("10.json"))
    log = normal.logpdf(points)
    distance = 2 * (normal.logpdf(normal.mean) - log)
    tail = scipy.special.chdtrc(10, distance)
    return pl.DataFrame({"pdf": np.exp(log), "logpdf": log, "mahalanobis_sq": distance, "p_value": tail})


def fit(out: Path) -> None:
    rows = read_csv("10.csv")
    dump(out, {"mean": rows.mean(axis=0), "cov": np.cov(rows, rowvar=False)})


def condition(out: Path) -> None:
    mean, cov = load_spec("2000.json")
    values = np.array(list(orjson.loads(Path("given.json").read_bytes()).values()))
    lower = scipy.linalg.cholesky(cov[:1000, :1000], lower=True, check_finite=False)
    cross = scipy.linalg.solve_triangular(lower, cov[:1000, 1000:], lower=True, check_finite=False)
    gap = scipy.linalg.solve_triangular(lower, values - mean[:1000], lower=True, check_finite=False)
    dump(out, {"mean": mean[1000:] + cross.T @ gap, "cov": cov[1000:, 1000:] - cross.T @ cross})


def same(read: Callable[[Path], Any]) -> Callable[[Path, Path], bool]:
    return lambda ours, theirs: bool(np.allclose(read(ours), read(theirs), rtol=1e-9, atol=1e-11))


def same_law(read: Callable[[Path], Array]) -> Callable[[Path, Path], bool]:
    """Compare the first two moments, since the random streams differ."""

    def agree(ours: Path, theirs: Path) -> bool:
        a, b = read(ours), read(theirs)
        sd, limit = b.std(axis=0), 12 / np.sqrt(len(b))
        gaps = [(a.mean(axis=0) - b.mean(axis=0)) / sd, (np.cov(a.T) - np.cov(b.T)) / np.outer(sd, sd)]
        return a.shape == b.shape and all(np.abs(gap).max() < limit for gap in gaps)

    return agree


def jobs() -> Iterator[Job]:
    specs = same(lambda path: np.vstack(load_spec(path)))
    yield Job(
        "`pdf --fields logpdf`, 1e6 × 10, CSV to CSV",
        "pdf 10.json --points 10.csv --fields logpdf --format csv",
        lambda out: pl.DataFrame({"logpdf": logpdf("10.json", read_csv("10.csv"))}).write_csv(out),
        same(read_csv),
    )
    yield Job(
        "`pdf --fields logpdf`, 2e5 × 100, npy to npy",
        "pdf 100.json --points 100.npy --fields logpdf --format npy",
        lambda out: save_npy(out, logpdf("100.json", np.load("100.npy"))),
        same(lambda path: np.load(path).ravel()),
    )
    yield Job(
        "`sample`, 1e6 × 10, to CSV",
        "sample 10.json -n 1e6 --seed 1 --format csv",
        lambda out: frame(draw("10.json", 1_000_000)).write_csv(out),
        same_law(read_csv),
    )
    yield Job(
        "`sample`, 2e5 × 100, to npy",
        "sample 100.json -n 2e5 --seed 1 --format npy",
        lambda out: save_npy(out, draw("100.json", 200_000)),
        same_law(np.load),
    )
    yield Job("`fit`, 1e6 × 10, from CSV", "fit 10.csv", fit, specs)
    yield Job("`condition`, 2,000 variables on 1,000", "condition 2000.json --given given.json", condition, specs)
    yield Job(
        "`pdf`, 1e6 × 10, CSV to JSON Lines, all fields",
        "pdf 10.json --points 10.csv",
        lambda out: all_fields(read_csv("10.csv")).write_ndjson(out),
        same(read_lines),
    )
    yield Job(
        "`pdf`, 1e6 × 10, JSON Lines to JSON Lines, all fields",
        "pdf 10.json --points 10.jsonl",
        lambda out: all_fields(read_lines("10.jsonl")).write_ndjson(out),
        same(read_lines),
    )
    yield Job(
        "`sample`, 1e6 × 10, to JSON Lines",
        "sample 10.json -n 1e6 --seed 1",
        lambda out: frame(draw("10.json", 1_000_000)).write_ndjson(out),
        same_law(read_lines),
    )


def make_data() -> None:
    random = np.random.default_rng(0)
    for size in (2, 10, 100, 2000):
        root = random.standard_normal((size, 2 * size))
        names = [f"v{i}" for i in range(size)]
        spec = {"names": names, "mean": random.standard_normal(size), "cov": root @ root.T / (2 * size)}
        dump(Path(f"{size}.json"), spec)
    dump(Path("given.json"), {f"v{i}": random.standard_normal() for i in range(1000)})
    frame(draw("10.json", 1_000_000)).write_csv("10.csv")
    pl.read_csv("10.csv").write_ndjson("10.jsonl")
    np.save("100.npy", draw("100.json", 200_000))


def run(command: list[str], out: Path) -> None:
    with out.open("wb") as file:
        subprocess.run(command, stdout=file, check=True)


def in_turn(rounds: int, *sides: Callable[[Path], object], pause: float = 0) -> list[float]:
    """Return the median time of each side. Each writes a new file, named by its position."""
    times: list[list[float]] = [[] for _ in sides]
    for _ in range(rounds + 1):
        for index, side in enumerate(sides):
            out = Path(f"out{index}")
            out.unlink(missing_ok=True)
            time.sleep(pause)
            start = time.perf_counter()
            side(out)
            times[index].append(time.perf_counter() - start)
    return [statistics.median(own[1:]) for own in times]


def process(*command: str) -> Callable[[Path], None]:
    return lambda out: run(list(command), out)


def bulk(gauss: str) -> None:
    print("| job | gauss | Python | ratio |\n|---|---|---|---|")
    for job in jobs():
        # BLAS threads spin for a moment after a call, and would slow whichever side comes next.
        ours, theirs = in_turn(7, process(gauss, *job.arguments.split()), job.peer, pause=0.2)
        if not job.agree(Path("out0"), Path("out1")):
            sys.exit(f"the two sides disagree: {job.name}")
        print(f"| {job.name} | {ours * 1e3:.0f} ms | {theirs * 1e3:.0f} ms | {theirs / ours:.1f}× |", flush=True)


def startup(gauss: str) -> None:
    cat = process(shutil.which("cat") or "cat", "2.json")
    ours = process(gauss, "condition", "2.json", "--given", "v1=3")
    python = "import json, numpy as n; c = n.array(json.load(open('2.json'))['cov']); print(c[0, 1] / c[1, 1])"
    peers = {"Python with numpy": process(sys.executable, "-c", python)}
    if shutil.which("Rscript"):
        r = "c <- jsonlite::fromJSON('2.json')$cov; cat(c[1, 2] / c[2, 2])"
        peers["R with jsonlite"] = process("Rscript", "-e", r)
    times = dict(zip(["`cat`", "`gauss condition`"], in_turn(1000, cat, ours), strict=True))
    times.update(zip(peers, in_turn(9, *peers.values()), strict=True))
    print("| one small call | time | against `cat` |\n|---|---|---|")
    for name, seconds in times.items():
        print(f"| {name} | {seconds * 1e3:.2f} ms | {seconds / times['`cat`']:.2f}× |")


def measure(pipeline: str) -> tuple[float, float]:
    """Return the seconds and the peak MiB of the command that `{}` stands before."""
    start = time.perf_counter()
    subprocess.run(pipeline.format("env time -f %M -o peak") + " > /dev/null", shell=True, check=True)
    return time.perf_counter() - start, int(Path("peak").read_text()) / 1024


def growth(gauss: str) -> None:
    print("| 10 variables | 1e6 rows | 1e7 rows | ratio | peak memory |\n|---|---|---|---|---|")
    for rows in ("1e6", "1e7"):
        run([gauss, "sample", "10.json", "-n", rows, "--format", "csv"], Path(f"{rows}.csv"))
    commands = {
        "`sample`": "sample 10.json -n ROWS",
        "`fit`": "fit ROWS.csv",
        "`pdf --alpha`": "pdf 10.json --points ROWS.csv --alpha 1e-30",
        "`pdf --format npy`": "pdf 10.json --points ROWS.csv --format npy",
    }
    for name, command in commands.items():
        rounds = [[measure(f"{{}} {gauss} {command.replace('ROWS', rows)}") for rows in ("1e6", "1e7")] for _ in "123"]
        (short, long), peak = np.median(rounds, axis=0)[:, 0], np.max(rounds, axis=(0, 1))[1]
        print(f"| {name} | {short:.2f} s | {long:.2f} s | {long / short:.1f}× | {peak:.0f} MiB |", flush=True)


def main() -> None:
    parts = {"bulk": bulk, "startup": startup, "growth": growth, "cdf": boxes.race, "coverage": boxes.coverage}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("gauss", type=Path)
    parser.add_argument("parts", nargs="*", help=f"some of: {', '.join(parts)}")
    options = parser.parse_args()
    gauss = str(options.gauss.resolve())
    with tempfile.TemporaryDirectory() as folder, contextlib.chdir(folder):
        make_data()
        for name in options.parts or parts:
            parts[name](gauss)
            print()


if __name__ == "__main__":
    main()
