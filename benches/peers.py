"""The plain route for each command in numpy with scipy and orjson, for the structure at hand.

Reading a matrix checks it by a Cholesky factorisation, with a jitter where that needs one.
"""

from dataclasses import dataclass
from typing import Any

import numpy as np
import scipy.linalg
import scipy.stats
from timing import Array, load

NOISE = 0.01
SENSORS = 10
Z = 1.959963984540054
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


def draws(a: Spec, count: int) -> Array:
    normal = np.random.default_rng(1).standard_normal
    rows = a.mean + normal((count, a.root.shape[1])) @ a.root.T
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


def add(a: Spec, b: Spec) -> Answer:
    return {"mean": a.mean + b.mean, "cov": a.cov() + b.cov()}


def sd(a: Spec) -> Array:
    return np.sqrt((a.root**2).sum(axis=1) + a.own() if a.matrix is None else a.matrix.diagonal())


def corner(a: Spec) -> Answer:
    """Return the probability that the first two variables are negative."""
    cov = a.root[:2] @ a.root[:2].T + np.diag(a.own()[:2]) if a.matrix is None else a.matrix[:2, :2]
    return {"p": float(scipy.stats.multivariate_normal.cdf([0, 0], a.mean[:2], cov))}


def describe(a: Spec) -> Answer:
    precision, own = scipy.linalg.cho_solve((a.root, True), np.eye(len(a.mean)), check_finite=False), sd(a)
    scales = np.sqrt(precision.diagonal())
    partial = 2 * np.eye(len(own)) - precision / np.outer(scales, scales)
    return {"mean": a.mean, "sd": own, "corr": a.cov() / np.outer(own, own), "partial_corr": partial} | axes(a)


def new(cov: Array) -> Answer:
    cholesky(cov)
    return {"mean": np.zeros(len(cov)), "cov": cov}


def distances(a: Spec, rows: Array) -> Array:
    return np.asarray((whiten(a.root, (rows - a.mean).T) ** 2).sum(axis=0))


def predictions(a: Spec, rows: Array) -> Array:
    half, cov = rows.shape[1], a.cov()
    gains = scipy.linalg.cho_solve((cholesky(cov[:half, :half]), True), cov[:half, half:], check_finite=False)
    return np.asarray(a.mean[half:] + (rows - a.mean[:half]) @ gains)


def track(a: Spec, rows: Array) -> Answer:
    """Filter a state that does not move, from readings of its first variables."""
    mean, cov = a.mean, a.cov()
    for row in rows:
        lower = cholesky(cov[:SENSORS, :SENSORS] + np.eye(SENSORS))
        cross = whiten(lower, cov[:SENSORS])
        mean = mean + cross.T @ whiten(lower, row - mean[:SENSORS])
        cov -= cross.T @ cross
    return {"mean": mean, "cov": cov}
