"""Print src/probability/constants.rs: a lattice rule and a polynomial for the normal tail.

Run `make constants`. It takes a few minutes, and gives the same numbers each time.
"""

import mpmath as mp
import numpy as np
from numpy.typing import NDArray

LEVELS = range(8, 21)
DIMENSIONS = 100
CANDIDATES = 200
MILLS_CENTRE = 5
MILLS_TERMS = 18


def lattice() -> list[int]:
    """Choose each multiplier in turn, to keep the worst-case error small at every level."""
    size = 2 ** LEVELS[-1]
    index = np.arange(size, dtype=np.int64)
    x = index / size
    kernel = 2 * np.pi**2 * (x * x - x + 1 / 6)
    random = np.random.default_rng(1)
    product: NDArray[np.float64] = np.ones(size)
    chosen: list[int] = []
    for dimension in range(DIMENSIONS):
        # Variables are ordered by how much they matter, so later ones weigh less.
        weight = 0.3 / (1 + dimension)
        options = [int(n) for n in random.integers(size // 2, size=CANDIDATES) * 2 + 1] if chosen else [1]
        errors = []
        for option in options:
            terms = product * (1 + weight * kernel[index * option & (size - 1)])
            errors.append([terms[:: size >> level].mean() - 1 for level in LEVELS])
        relative = np.array(errors) / np.min(errors, axis=0)
        chosen.append(options[int(relative.max(axis=1).argmin())])
        product *= 1 + weight * kernel[index * chosen[-1] & (size - 1)]
    return chosen


def mills() -> list[float]:
    """Fit Q(x) exp(x²/2) (x + 5) as a polynomial in (x - 5) / (x + 5), lowest power first."""
    mp.mp.dps = 60

    def scaled_tail(t: mp.mpf) -> mp.mpf:
        x = MILLS_CENTRE * (1 + t) / (1 - t)
        return mp.ncdf(-x) * mp.exp(x * x / 2) * (x + MILLS_CENTRE)

    return [float(c) for c in reversed(mp.chebyfit(scaled_tail, [-1, 0.78], MILLS_TERMS))]


def main() -> None:
    print("//! Written by `scripts/qmc_constants.py`.\n")
    print("/// The multipliers of a rank-1 lattice that is good at every power of two from 2⁸ to 2²⁰.")
    print(f"pub const LATTICE: [u32; {DIMENSIONS}] = {lattice()};\n")
    print("/// Q(x) exp(x²/2) (x + 5) as a polynomial in (x − 5) / (x + 5), for x from 0 to 40.")
    print(f"pub const SCALED_TAIL: [f64; {MILLS_TERMS}] = {mills()};")


if __name__ == "__main__":
    main()
