"""Every command that computes, on every kind of spec, at every size and in every format, beside its peer."""

import re
import statistics
from collections.abc import Callable, Iterator
from dataclasses import replace
from pathlib import Path

import numpy as np
import orjson
import peers
import polars as pl
from peers import NOISE, SENSORS, Answer, Spec, Z
from timing import Array, Job, dump, load, same, save_npy

KINDS = ("dense", "kernel", "singular", "low-rank", "diagonal")
SIZES = (10, 100, 200, 260, 560, 1200, 3000)
ROWS = 1000
KEYS = "mean cov matrix offset variances value p partial_corr mahalanobis_sq kl bhattacharyya wasserstein"


def numbers(path: Path) -> Array:
    """Return what both sides write, in a form that does not depend on the choice of a root."""
    answer = load(path)
    if "residual" in answer:
        answer["cov"] = np.array(answer["factor"]) @ np.array(answer["factor"]).T
        answer["cov"][np.diag_indices(len(answer["cov"]))] += answer["residual"]
    answer |= answer.get("axes", {})
    return np.concatenate([np.ravel(answer[key]) for key in KEYS.split() if key in answer])


def make_data(kind: str, size: int) -> None:
    random = np.random.default_rng(size)
    normal, x = random.standard_normal, np.linspace(0, 10, size)
    mean, root = (
        normal(size),
        normal((size, {"singular": size // 2, "low-rank": min(20, size // 3)}.get(kind, 2 * size))),
    )
    root /= np.sqrt(root.shape[1])
    spreads: dict[str, Callable[[], Answer]] = {
        "kernel": lambda: {"cov": np.exp(-((x[:, None] - x) ** 2) / 2)},
        "low-rank": lambda: {"factor": root, "residual": random.uniform(0.5, 1, size)},
        "diagonal": lambda: {"cov": random.uniform(0.5, 1, size)},
    }
    dump("a.json", {"mean": mean} | spreads.get(kind, lambda: {"cov": root @ root.T})())
    point = mean + (np.sin(x) if kind == "kernel" else root @ normal(root.shape[1]))
    np.save("point.npy", point)
    dump("given.json", {str(i): value for i, value in enumerate(point[: size // 2].tolist())})
    other = normal((size, 2 * size))
    dump("b.json", {"mean": normal(size), "cov": other @ other.T / (2 * size)})
    dump("map.json", {"matrix": normal((size, size)) / np.sqrt(size)})
    np.save("design.npy", normal((size, size // 2)))
    if kind in ("dense", "singular"):
        np.save("rows.npy", normal((5 * size, root.shape[1])) @ root.T)
    if kind == "dense":
        rows = mean + normal((ROWS, 2 * size)) @ root.T
        for name, table in [("cov", root @ root.T), ("points", rows), ("short", np.load("rows.npy")[: 2 * size])]:
            np.save(f"{name}.npy", table)
            pl.DataFrame(table).write_csv(f"{name}.csv", include_header=False)
        pl.DataFrame(np.load("short.npy")).write_ndjson("short.jsonl")
        np.save("halves.npy", np.where(np.arange(size) < size // 2, rows, np.nan))
        np.save("readings.npy", rows[:20, :SENSORS])
        dump("sensors.json", {"matrix": np.eye(SENSORS, size), "cov": 1})


def read_csv(path: str | Path) -> Array:
    return pl.read_csv(path, has_header=False).to_numpy()


def are_alike(read: Callable[[Path], Array]) -> Callable[[Path, Path], bool]:
    """Compare the spread of two samples, since the random streams differ."""

    def agree(ours: Path, theirs: Path) -> bool:
        own, other = (read(path) - load("a.json")["mean"] for path in (ours, theirs))
        return bool(own.shape == other.shape and 0.5 < own.std() / other.std() < 2)

    return agree


def job(name: str, flags: str, answer: Callable[[], Answer]) -> Job:
    return Job(name, f"{name.split()[0]} {flags}", lambda out: dump(out, answer()), same(numbers, 1e-6))


def operations(kind: str, size: int) -> Iterator[Job]:
    def a() -> Spec:
        return Spec.read("a.json", kind)

    def b() -> Spec:
        return Spec.read("b.json", "dense")

    def quantile(one: Spec) -> Answer:
        return {"p": 0.975, "value": one.mean + Z * peers.sd(one)}

    noisy = f"a.json --given given.json --noise-var {NOISE}"
    yield job("marginal", f"a.json --keep :{size // 2}", lambda: peers.marginal(a()))
    yield job("condition with noise", noisy, lambda: peers.condition(a(), NOISE))
    yield job("transform", "a.json --map map.json", lambda: peers.transform(a()))
    yield job("product", "a.json b.json", lambda: peers.product(a(), b()))
    yield job("add", "a.json b.json", lambda: peers.add(a(), b()))
    yield job("describe axes", "a.json --fields axes", lambda: peers.axes(a()))
    yield job("quantile", "a.json -p 0.975", lambda: quantile(a()))
    draws = "sample a.json -n 10 --seed 1 --format npy"
    yield Job("sample", draws, lambda out: save_npy(out, peers.draws(a(), 10)), are_alike(np.load))
    # For the rest, the plain route has no answer on a matrix that doubles cannot invert.
    if kind != "kernel":
        yield job("pdf", "a.json --at point.npy", lambda: peers.distance(a(), kind))
    if kind not in ("kernel", "singular"):
        yield job("condition", "a.json --given given.json", lambda: peers.condition(a(), 0))
        yield job("solve", "a.json --matrix design.npy", lambda: peers.solve(a()))
        yield job("regress", f"a.json --on :{size // 2}", lambda: peers.regress(a()))
        yield job("compare", "a.json b.json", lambda: peers.compare(a(), b()))
    if kind in ("dense", "singular"):
        yield job("fit", "rows.npy", lambda: peers.fit(np.load("rows.npy")))


def interfaces(size: int) -> Iterator[Job]:
    """Yield the other commands and formats, on a dense spec."""

    def a() -> Spec:
        return Spec.read("a.json", "dense")

    def rows(name: str, flags: str, answer: Callable[[], Array]) -> Job:
        arguments = f"{name.split()[0]} {flags} --format npy"
        return Job(name, arguments, lambda out: save_npy(out, answer()), same(lambda path: np.load(path).ravel(), 1e-6))

    def read_lines(path: str | Path) -> Array:
        return pl.read_ndjson(path).select(f"column_{i}" for i in range(size)).to_numpy()

    def draw_lines(out: Path) -> None:
        out.write_bytes(
            b"\n".join(orjson.dumps(row, option=orjson.OPT_SERIALIZE_NUMPY) for row in peers.draws(a(), ROWS))
        )

    def lists(path: Path) -> Array:
        return np.array([orjson.loads(line) for line in path.read_bytes().splitlines()])

    def draw_csv(out: Path) -> None:
        pl.DataFrame(peers.draws(a(), ROWS)).write_csv(out, include_header=False)

    yield job("new from npy", "--cov cov.npy", lambda: peers.new(np.load("cov.npy")))
    yield job("new from CSV", "--cov cov.csv", lambda: peers.new(read_csv("cov.csv")))
    yield replace(job("marginal from a pipe", f"--keep :{size // 2}", lambda: peers.marginal(a())), piped="a.json")
    yield job("describe", "a.json", lambda: peers.describe(a()))
    yield job("cdf", "a.json --upper 0=0,1=0", lambda: peers.corner(a()))
    yield job(
        "filter",
        "a.json --points readings.npy --observe sensors.json --last",
        lambda: peers.track(a(), np.load("readings.npy")),
    )
    yield job("fit from CSV", "short.csv", lambda: peers.fit(read_csv("short.csv")))
    yield job("fit from JSON Lines", "short.jsonl", lambda: peers.fit(read_lines("short.jsonl")))
    yield Job("sample to CSV", f"sample a.json -n {ROWS} --seed 1 --format csv", draw_csv, are_alike(read_csv))
    yield Job("sample to JSON Lines", f"sample a.json -n {ROWS} --seed 1", draw_lines, are_alike(lists))
    scores = "a.json --fields mahalanobis_sq --points points"
    yield rows("pdf of npy", f"{scores}.npy", lambda: peers.distances(a(), np.load("points.npy")))
    yield rows("pdf of CSV", f"{scores}.csv", lambda: peers.distances(a(), read_csv("points.csv")))
    blanks = f"a.json --points halves.npy --keep {size // 2}:"
    yield rows("condition on npy", blanks, lambda: peers.predictions(a(), np.load("halves.npy")[:, : size // 2]))
    mapped = "--map map.json --points points.npy"
    yield rows("transform of npy", mapped, lambda: np.load("points.npy") @ np.array(load("map.json")["matrix"]).T)


def race(gauss: str, only: str) -> None:
    """Time the jobs whose names, such as `dense 560 product`, match `only`."""
    results = []
    print("| job | gauss | Python | ratio |\n|---|---|---|---|")
    for size in SIZES:
        for kind in KINDS:
            jobs = [*operations(kind, size), *(interfaces(size) if kind == "dense" else [])]
            named = [replace(own, name=f"{kind} {size} {own.name}") for own in jobs]
            chosen = [own for own in named if re.search(only, own.name)]
            if chosen:
                make_data(kind, size)
            for own in chosen:
                ours, theirs = own.race(gauss, 1)
                results.append((size, ours, theirs / ours))
                print(
                    f"| {own.name} | {ours * 1e3:.1f} ms | {theirs * 1e3:.1f} ms | {theirs / ours:.2f}× |", flush=True
                )
    if large := [ratio for size, _, ratio in results if size >= 250]:
        lost = sum(ratio < 1 for ratio in large)
        print(
            f"\nFrom 250 variables up: median {statistics.median(large):.2f}×, worst {min(large):.2f}×, {lost} of {len(large)} slower."
        )
    if small := [ours for size, ours, _ in results if size < 250]:
        print(f"\nBelow that, the longest of {len(small)} jobs takes {max(small) * 1e3:.0f} ms.")
