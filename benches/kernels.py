"""Hold gauss against a plain Cholesky solution on smooth kernels, with extended precision as the judge.

Wherever the plain solution exists and is within 5%, gauss may be at most ten times as far off.
"""

import subprocess
from pathlib import Path
from typing import Any

import numpy as np
import orjson
import scipy.linalg
from numpy.typing import NDArray

Array = NDArray[Any]
NEW_POINTS = 5
# The plain solution is sometimes right by luck, so it is credited with no less than this error.
LUCK = 1e-14


def extended_solve(matrix: Array, right: Array) -> tuple[Array, Array]:
    """Return L⁻¹ right and the diagonal of L, in the 64 bits of a long double."""
    size = len(matrix)
    lower = np.vstack([matrix, right.T]).astype(np.longdouble)
    for j in range(size):
        lower[j:, j] -= lower[j:, :j] @ lower[j, :j]
        lower[j:, j] /= np.sqrt(lower[j, j])
    return lower[size:].T, lower.diagonal()


def plain_solve(matrix: Array, right: Array) -> tuple[Array, Array]:
    lower = scipy.linalg.cholesky(matrix.astype(float), lower=True)
    return scipy.linalg.solve_triangular(lower, right, lower=True), lower.diagonal()


def posterior(kernel: Array, values: Array, solved: tuple[Array, Array]) -> dict[str, Array]:
    z, cross = solved[0][:, 0], solved[0][:, 1:]
    log = -(z @ z + len(values) * np.log(2 * np.pi)) / 2 - np.log(solved[1]).sum()
    return {"mean": cross.T @ z, "variance": kernel.diagonal()[len(values) :] - (cross**2).sum(axis=0), "log": log}


def ask(gauss: str, kernel: Array, values: Array, noise: float) -> dict[str, Array]:
    def call(command: str, cov: Array, *flags: str) -> Any:  # noqa: ANN401
        spec = orjson.dumps({"mean": np.zeros(len(cov)), "cov": cov.copy()}, option=orjson.OPT_SERIALIZE_NUMPY)
        return subprocess.run([gauss, command, *flags], input=spec, stdout=subprocess.PIPE, check=True).stdout

    Path("given.json").write_bytes(orjson.dumps({str(i): value for i, value in enumerate(values.tolist())}))
    written = call("condition", kernel, "--given", "given.json", *(["--noise-var", repr(noise)] if noise else []))
    subprocess.run([gauss, "product"], input=written, stdout=subprocess.DEVNULL, check=True)
    result, seen = orjson.loads(written), len(values)
    density = orjson.loads(call("pdf", kernel[:seen, :seen] + noise * np.eye(seen), "--at", "given.json"))
    mean, variance = np.array(result["mean"])[-NEW_POINTS:], np.diagonal(result["cov"])[-NEW_POINTS:]
    assert variance.min() > 0
    return {"mean": mean, "variance": variance, "log": result["evidence"]["log"], "density": density["logpdf"]}


def random_kernel(random: np.random.Generator, size: int) -> tuple[Array, Array, float]:
    x = np.append(random.choice([np.linspace(0, 1, size), random.random(size)]), random.uniform(-0.2, 1.2, NEW_POINTS))
    r, scale = np.abs(x[:, None] - x) / 10 ** random.uniform(-2, 0.3), 10 ** random.uniform(-4, 4)
    shape = [np.exp(-(r**2) / 2), 1 / (1 + r**2), (1 + r + r**2 / 3) * np.exp(-r)][random.integers(3)]
    nugget, noise = (scale * 10 ** random.uniform(-15, -6) * random.integers(2) for _ in "ab")
    return (
        scale * shape + nugget * np.eye(len(x)),
        np.sqrt(scale) * np.sin(random.uniform(1, 6) * x[:size]),
        float(noise),
    )


def accuracy(gauss: str) -> None:
    random = np.random.default_rng(0)
    print("| points | kernels | with a plain solution | median error of gauss / plain | worst |\n|---|---|---|---|---|")
    for size, count in [(10, 200), (20, 200), (50, 100), (150, 50), (300, 50), (700, 16), (1500, 8)]:
        ratios, compared = [], 0
        for _ in range(count):
            kernel, values, noise = random_kernel(random, size)
            ours = ask(gauss, kernel, values, noise)
            total = kernel[:size, :size].astype(np.longdouble) + noise * np.eye(size)
            right = np.column_stack([values, kernel[:size, size:]])
            try:
                plain = posterior(kernel, values, plain_solve(total, right))
            except np.linalg.LinAlgError:
                continue
            with np.errstate(invalid="ignore"):
                exact = posterior(kernel, values, extended_solve(total, right))
            keys = [*exact, *([] if noise else ["density"])]
            exact["density"], plain["density"] = exact["log"], plain["log"]

            def error(found: dict[str, Array], key: str, exact: dict[str, Array] = exact) -> float:
                scale = np.abs(exact[key]) if key == "variance" else np.abs(exact[key]).max()
                return float(np.max(np.abs(found[key] - exact[key]) / scale))

            if all(error(plain, key) < 0.05 for key in keys):
                compared += 1
                ratios += [error(ours, key) / max(error(plain, key), LUCK) for key in keys]
        print(f"| {size} | {count} | {compared} | {np.median(ratios):.2g} | {max(ratios):.2g} |", flush=True)
