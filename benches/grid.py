"""Every command on every kind of spec, at every size, beside numpy with scipy and orjson.

The peer takes the plain route for the structure at hand. It checks a matrix by a Cholesky factorisation, with a
jitter where that needs one, and it writes what gauss writes.
"""

import re
import statistics
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
import scipy.linalg
from timing import Array, Job, dump, load, same, save_npy

KINDS = ("dense", "kernel", "singular", "low-rank", "diagonal")
SIZES = (10, 100, 260, 560, 1200, 3000)
NOISE = 0.01
Answer = dict[str, Any]


def cholesky(matrix: Array) -> Array:
    return np.asarray(scipy.linalg.cholesky(matrix, lower=True, check_finite=False))


def whiten(lower: Array, right: Array) -> Array:
    return np.asarray(scipy.linalg.solve_triangular(lower, right, lower=True, check_finite=False))


@dataclass
class Spec:
    """A covariance is a matrix with its Cholesky factor, or else root rootᵀ + diag(residual)."""

    mean: Array
    matrix: Array | None
    root: Array
    residual: Array | None

    @staticmethod
    def read(path: str, kind: str) -> "Spec":
        spec = load(path)
        mean = np.array(spec["mean"])
        if kind == "low-rank":
            return Spec(mean, None, np.array(spec["factor"]), np.array(spec["residual"]))
        cov = np.array(spec["cov"])
        if kind == "diagonal":
            return Spec(mean, None, np.zeros((len(mean), 0)), cov)
        return Spec(mean, cov, cholesky(cov if kind == "dense" else cov + 1e-10 * np.eye(len(cov))), None)

    def cov(self) -> Array:
        return self.root @ self.root.T + np.diag(self.own()) if self.matrix is None else self.matrix

    def own(self) -> Array:
        return np.zeros(len(self.mean)) if self.residual is None else self.residual

    def written(self) -> Answer:
        if self.matrix is None and self.root.size:
            return {"mean": self.mean, "factor": self.root, "residual": self.residual}
        return {"mean": self.mean, "cov": self.cov()}


def marginal(a: Spec) -> Answer:
    half = len(a.mean) // 2
    if a.matrix is None:
        return Spec(a.mean[:half], None, a.root[:half], a.own()[:half]).written()
    return {"mean": a.mean[:half], "cov": a.matrix[:half, :half]}


def condition(a: Spec, noise: float) -> Answer:
    values = np.array(list(load("given.json").values()))
    half = len(values)
    gap, rest = values - a.mean[:half], slice(0 if noise else half, None)
    if a.matrix is not None:
        lower = cholesky(a.matrix[:half, :half] + noise * np.eye(half))
        cross = whiten(lower, a.matrix[:half, rest])
        return {"mean": a.mean[rest] + cross.T @ whiten(lower, gap), "cov": a.matrix[rest, rest] - cross.T @ cross}
    total, root, mean, own = a.own()[:half] + noise, a.root.copy(), a.mean.copy(), a.own().copy()
    lower = cholesky(np.eye(root.shape[1]) + (root[:half].T / total) @ root[:half])
    score = whiten(lower, root[:half].T @ (gap / total))
    mean[:half] += gap * own[:half] / total
    root[:half] *= (noise / total)[:, None]
    own[:half] *= noise / total
    root = whiten(lower, root[rest].T).T
    return Spec(mean[rest] + root @ score, None, root, own[rest]).written()


def transform(a: Spec) -> Answer:
    matrix = np.array(load("map.json")["matrix"])
    root = matrix @ a.root
    cov = root @ root.T if a.matrix is not None else root @ root.T + (matrix * a.own()) @ matrix.T
    return {"mean": matrix @ a.mean, "cov": cov}


def product(a: Spec, b: Spec) -> Answer:
    lower = cholesky(a.cov() + b.cov())
    cross = whiten(lower, a.cov())
    return {"mean": a.mean + cross.T @ whiten(lower, b.mean - a.mean), "cov": a.cov() - cross.T @ cross}


def solve(a: Spec) -> Answer:
    lower = cholesky(a.cov()) if a.matrix is None else a.root
    design = whiten(lower, np.load("design.npy"))
    inverse = whiten(cholesky(design.T @ design), np.eye(design.shape[1]))
    cov = inverse.T @ inverse
    return {"mean": cov @ (design.T @ whiten(lower, a.mean)), "cov": cov}


def regress(a: Spec) -> Answer:
    half, cov = len(a.mean) // 2, a.cov()
    matrix = scipy.linalg.cho_solve((cholesky(cov[:half, :half]), True), cov[:half, half:], check_finite=False).T
    rest = cov[half:, half:] - matrix @ cov[:half, half:]
    return {"matrix": matrix, "offset": a.mean[half:] - matrix @ a.mean[:half], "cov": rest}


def distance(a: Spec, kind: str) -> Answer:
    gap = np.load("point.npy") - a.mean
    if kind == "singular":
        variances, axes = np.linalg.eigh(a.cov())
        is_kept = variances > 1e-10 * variances[-1]
        return {"mahalanobis_sq": ((gap @ axes)[is_kept] ** 2 / variances[is_kept]).sum()}
    if a.matrix is not None:
        return {"mahalanobis_sq": (whiten(a.root, gap) ** 2).sum()}
    scaled = a.root.T / a.own()
    score = whiten(cholesky(np.eye(len(scaled)) + scaled @ a.root), scaled @ gap)
    return {"mahalanobis_sq": gap @ (gap / a.own()) - score @ score}


def draws(a: Spec) -> Array:
    normal = np.random.default_rng(1).standard_normal
    rows = a.mean + normal((10, a.root.shape[1])) @ a.root.T
    return rows if a.residual is None else rows + normal(rows.shape) * np.sqrt(a.residual)


def axes(a: Spec) -> Answer:
    variances, rotation = np.linalg.eigh(a.cov())
    return {"axes": {"variances": variances[::-1], "rotation": rotation.T[::-1]}}


def compare(a: Spec, b: Spec) -> Answer:
    (cov_a, cov_b), gap = (a.cov(), b.cov()), a.mean - b.mean
    lower_a, lower_b = cholesky(cov_a) if a.matrix is None else a.root, b.root

    def kl(one: Array, other: Array) -> float:
        squares = (whiten(other, one) ** 2).sum() + (whiten(other, gap) ** 2).sum()
        return float((squares - len(gap)) / 2 + np.log(other.diagonal() / one.diagonal()).sum())

    middle = cholesky((cov_a + cov_b) / 2)
    spread = np.log(middle.diagonal() / np.sqrt(lower_a.diagonal() * lower_b.diagonal())).sum()
    overlap = scipy.linalg.svdvals(lower_a.T @ lower_b, check_finite=False).sum()
    return {
        "kl": kl(lower_a, lower_b),
        "kl_reverse": kl(lower_b, lower_a),
        "bhattacharyya": (whiten(middle, gap) ** 2).sum() / 8 + spread,
        "wasserstein": np.sqrt(gap @ gap + cov_a.trace() + cov_b.trace() - 2 * overlap),
    }


def fit(rows: Array) -> Answer:
    return {"mean": rows.mean(axis=0), "cov": np.cov(rows, rowvar=False)}


def numbers(path: Path) -> Array:
    """Return what both sides write, in a form that does not depend on the choice of a root."""
    answer = load(path)
    if "residual" in answer:
        answer["cov"] = np.array(answer["factor"]) @ np.array(answer["factor"]).T
        answer["cov"][np.diag_indices(len(answer["cov"]))] += answer["residual"]
    answer |= answer.get("axes", {})
    keys = (
        "mean",
        "cov",
        "matrix",
        "offset",
        "variances",
        "value",
        "mahalanobis_sq",
        "kl",
        "bhattacharyya",
        "wasserstein",
    )
    return np.concatenate([np.ravel(answer[key]) for key in keys if key in answer])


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


def jobs(kind: str, size: int) -> Iterator[Job]:
    def a() -> Spec:
        return Spec.read("a.json", kind)

    def b() -> Spec:
        return Spec.read("b.json", "dense")

    def job(name: str, flags: str, answer: Callable[[], Answer]) -> Job:
        arguments = f"{name.split()[0]} {flags}"
        return Job(f"{kind} {size} {name}", arguments, lambda out: dump(out, answer()), same(numbers, 1e-6))

    def add(one: Spec, other: Spec) -> Answer:
        return {"mean": one.mean + other.mean, "cov": one.cov() + other.cov()}

    def quantile(one: Spec) -> Answer:
        variances = (one.root**2).sum(axis=1) + one.own() if one.matrix is None else one.matrix.diagonal()
        return {"value": one.mean + 1.959963984540054 * np.sqrt(variances)}

    def are_alike(ours: Path, theirs: Path) -> bool:
        own, other = (np.load(path) - load("a.json")["mean"] for path in (ours, theirs))
        return bool(own.shape == other.shape and 0.5 < own.std() / other.std() < 2)

    half = size // 2
    yield job("marginal", f"a.json --keep :{half}", lambda: marginal(a()))
    yield job("condition with noise", f"a.json --given given.json --noise-var {NOISE}", lambda: condition(a(), NOISE))
    yield job("transform", "a.json --map map.json", lambda: transform(a()))
    yield job("product", "a.json b.json", lambda: product(a(), b()))
    yield job("add", "a.json b.json", lambda: add(a(), b()))
    yield job("describe axes", "a.json --fields axes", lambda: axes(a()))
    yield job("quantile", "a.json -p 0.975", lambda: quantile(a()))
    yield Job(
        f"{kind} {size} sample",
        "sample a.json -n 10 --seed 1 --format npy",
        lambda out: save_npy(out, draws(a())),
        are_alike,
    )
    # For the rest, the plain route has no answer on a matrix that doubles cannot invert.
    if kind != "kernel":
        yield job("pdf", "a.json --at point.npy", lambda: distance(a(), kind))
    if kind not in ("kernel", "singular"):
        yield job("condition", "a.json --given given.json", lambda: condition(a(), 0))
        yield job("solve", "a.json --matrix design.npy", lambda: solve(a()))
        yield job("regress", f"a.json --on :{half}", lambda: regress(a()))
        yield job("compare", "a.json b.json", lambda: compare(a(), b()))
    if kind in ("dense", "singular"):
        yield job("fit", "rows.npy", lambda: fit(np.load("rows.npy")))


def race(gauss: str, only: str) -> None:
    """Time the jobs whose names, such as `dense 560 product`, match `only`."""
    results = []
    print("| job | gauss | Python | ratio |\n|---|---|---|---|")
    for size in SIZES:
        for kind in KINDS:
            chosen = [job for job in jobs(kind, size) if re.search(only, job.name)]
            if chosen:
                make_data(kind, size)
            for job in chosen:
                ours, theirs = job.race(gauss, 1)
                results.append((size, ours, theirs / ours))
                print(
                    f"| {job.name} | {ours * 1e3:.1f} ms | {theirs * 1e3:.1f} ms | {theirs / ours:.2f}× |", flush=True
                )
    if large := [ratio for size, _, ratio in results if size >= 250]:
        lost = sum(ratio < 1 for ratio in large)
        print(
            f"\nFrom 250 variables up: median {statistics.median(large):.2f}×, worst {min(large):.2f}×, {lost} of {len(large)} slower."
        )
    if small := [ours for size, ours, _ in results if size < 250]:
        print(f"\nBelow that, the longest of {len(small)} jobs takes {max(small) * 1e3:.0f} ms.")
