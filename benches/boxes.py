"""Box probabilities under one-factor covariances, whose true value is an integral in one variable."""

import json
import shutil
import subprocess
import time
from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
import scipy.special
import scipy.stats
from numpy.typing import NDArray

Array = NDArray[np.float64]
BOXES_PER_ROW = 5
MOST_SECONDS = 3

MVTNORM = """
suppressMessages(library(mvtnorm))
boxes <- jsonlite::fromJSON(file("stdin"), simplifyDataFrame = FALSE)
solve <- function(box) pmvnorm(box$lower, ifelse(box$upper > 1e300, Inf, box$upper), corr = box$cov,
  algorithm = GenzBretz(maxpts = POINTS, abseps = 0, releps = 0))[1]
set.seed(1)
invisible(pmvnorm(upper = c(0, 0, 0), corr = diag(3) / 2 + 0.5))
start <- Sys.time()
found <- sapply(boxes, solve)
cat(sprintf("%.17g", c(as.numeric(Sys.time() - start, units = "secs"), found)))
"""


@dataclass
class Box:
    loadings: Array
    lower: Array
    upper: Array

    def cov(self) -> Array:
        return np.outer(self.loadings, self.loadings) + np.diag(1 - self.loadings**2)

    def probability(self) -> float:
        factor, step = np.linspace(-40, 40, 16_001, retstep=True)
        a, b = (
            (bound - np.outer(factor, self.loadings)) / np.sqrt(1 - self.loadings**2)
            for bound in (self.lower, self.upper)
        )
        near = scipy.special.log_ndtr(np.where(a > -b, -a, b))
        far = scipy.special.log_ndtr(np.where(a > -b, -b, a))
        logs = (near + np.log1p(-np.exp(far - near))).sum(axis=1) + scipy.stats.norm.logpdf(factor)
        return float(np.exp(scipy.special.logsumexp(logs)) * step)


def make_box(random: np.random.Generator, size: int, kind: str) -> Box:
    loadings = random.uniform(0.2, 0.9, size)
    if kind == "tail":
        box, wanted = Box(loadings, loadings, np.full(size, np.inf)), 10 ** -random.uniform(5, 100)
        low, high = 0.0, 40.0
        for _ in range(8):
            box.lower = loadings * (low + high) / 2
            low, high = ((low + high) / 2, high) if box.probability() > wanted else (low, (low + high) / 2)
        return box
    loadings *= random.choice([1, 1, -1], size)
    reach = np.sqrt(2 * np.log(size))
    if kind == "wide":
        return Box(loadings, -reach - random.uniform(1, 3, size), reach + random.uniform(1, 3, size))
    upper = np.where(random.random(size) < 0.3, np.inf, reach * random.uniform(0.6, 1.2, size))
    return Box(loadings, -reach * random.uniform(0.6, 1.2, size), upper)


def by_gauss(gauss: str, box: Box) -> tuple[float, dict[str, float]]:
    spec = json.dumps({"mean": [0] * len(box.lower), "cov": box.cov().tolist()})
    lower, upper = (",".join(map(str, bounds)) for bounds in (box.lower, box.upper))
    start = time.perf_counter()
    command = [gauss, "cdf", "--lower", lower, "--upper", upper]
    done = subprocess.run(command, input=spec, text=True, capture_output=True, check=False)
    return time.perf_counter() - start, json.loads(done.stdout) | {"status": done.returncode}


def by_scipy(boxes: list[Box], points: int) -> tuple[float, list[float]]:
    def solve(box: Box) -> float:
        # Mirroring makes the tail a lower one, where scipy does not lose it to cancellation.
        normal = scipy.stats.multivariate_normal(cov=box.cov(), maxpts=points, abseps=0, releps=0, seed=1)
        return float(normal.cdf(-box.lower, lower_limit=-box.upper))

    start = time.perf_counter()
    found = [solve(box) for box in boxes]
    return time.perf_counter() - start, found


def by_mvtnorm(boxes: list[Box], points: int) -> tuple[float, list[float]]:
    def plain(box: Box) -> dict[str, object]:
        return {"lower": box.lower.tolist(), "upper": np.minimum(box.upper, 1e308).tolist(), "cov": box.cov().tolist()}

    command = ["Rscript", "-e", MVTNORM.replace("POINTS", str(points))]
    done = subprocess.run(
        command, input=json.dumps(list(map(plain, boxes))), text=True, capture_output=True, check=True
    )
    seconds, *found = map(float, done.stdout.split())
    return seconds, found


def typical_error(found: list[float], boxes: list[Box]) -> float:
    errors = np.nan_to_num(np.array(found) / [box.probability() for box in boxes] - 1, nan=1)
    return float(np.sqrt(np.mean(errors**2)))


def time_to_match(peer: Callable[[list[Box], int], tuple[float, list[float]]], boxes: list[Box], goal: float) -> str:
    """Double a peer's points until it is as accurate as gauss, or too slow."""
    points = 1000
    while True:
        seconds, found = peer(boxes, points)
        error, each = typical_error(found, boxes), seconds / len(boxes)
        if error <= goal:
            return f"{each * 1e3:.1f} ms"
        if each > MOST_SECONDS / 2 or points > 2**29:
            return f"over {each * 1e3:.0f} ms (error {error:.0e})"
        points *= 2


def race(gauss: str) -> None:
    has_r = (
        shutil.which("Rscript") and subprocess.run(["Rscript", "-e", "library(mvtnorm)"], check=False).returncode == 0
    )
    print("| box | variables | error | gauss | scipy | mvtnorm |\n|---|---|---|---|---|---|")
    random = np.random.default_rng(2)
    for kind, size in [*(("central", size) for size in (3, 5, 10, 30, 100)), ("tail", 10), ("tail", 100)]:
        boxes = [make_box(random, size, kind) for _ in range(BOXES_PER_ROW)]
        seconds, answers = zip(*(by_gauss(gauss, box) for box in boxes), strict=True)
        error = typical_error([answer["p"] for answer in answers], boxes)
        peers = [time_to_match(by_scipy, boxes, error), time_to_match(by_mvtnorm, boxes, error) if has_r else "no R"]
        print(f"| {kind} | {size} | {error:.0e} | {np.mean(seconds) * 1e3:.1f} ms | {' | '.join(peers)} |", flush=True)


def coverage(gauss: str) -> None:
    print("| boxes | `error` covers the true one | `--rtol` reached | worst relative error |\n|---|---|---|---|")
    random = np.random.default_rng(3)
    for kind in ("central", "wide", "tail"):
        covered, reached, worst, count = 0, 0, 0.0, 300
        for _ in range(count):
            box = make_box(random, round(3 * (100 / 3) ** random.random() ** 1.5), kind)
            answer, truth = by_gauss(gauss, box)[1], box.probability()
            covered += abs(answer["p"] - truth) <= answer["error"]
            reached += answer["status"] == 0
            worst = max(worst, abs(answer["p"] / truth - 1))
        print(f"| {count} {kind} | {covered} | {reached} | {worst:.0e} |", flush=True)


QMVNORM = """
suppressMessages(library(mvtnorm))
corr <- jsonlite::fromJSON(file("stdin"))
set.seed(1)
invisible(qmvnorm(0.9, corr = diag(3) / 2 + 0.5))
seconds <- system.time(z <- qmvnorm(0.95, corr = corr)$quantile)[["elapsed"]]
cat(sprintf("%.17g", c(seconds, z)))
"""


def joint_quantiles(gauss: str) -> None:
    print("| variables | gauss | its error in p | `qmvnorm` | its error in p |\n|---|---|---|---|---|")
    random = np.random.default_rng(4)
    for size in (3, 10, 30):
        box = Box(random.uniform(0.2, 0.9, size), np.full(size, -np.inf), np.zeros(size))
        cov, start = box.cov().tolist(), time.perf_counter()
        command = [gauss, "quantile", "-p", "0.95", "--joint"]
        ours = json.loads(
            subprocess.check_output(command, input=json.dumps({"mean": [0] * size, "cov": cov}), text=True)
        )
        found = [(time.perf_counter() - start, ours["value"][0])]
        if shutil.which("Rscript"):
            seconds, z = subprocess.check_output(["Rscript", "-e", QMVNORM], input=json.dumps(cov), text=True).split()
            found.append((float(seconds), float(z)))
        errors = [abs(Box(box.loadings, box.lower, box.upper + z).probability() - 0.95) for _, z in found]
        cells = [f"{took * 1e3:.0f} ms | {error:.0e}" for (took, _), error in zip(found, errors, strict=True)]
        print(f"| {size} | {' | '.join(cells)} |", flush=True)
