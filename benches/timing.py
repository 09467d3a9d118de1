"""Timing whole gauss processes in turn with a Python route that is already imported and warm."""

import statistics
import subprocess
import sys
import time
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
import orjson
from numpy.typing import NDArray

Array = NDArray[np.float64]
Side = Callable[[Path], object]
Agreement = Callable[[Path, Path], bool]
# BLAS threads spin for a moment after a call, and would slow whichever side comes next.
PAUSE = 0.15


@dataclass
class Job:
    name: str
    arguments: str
    peer: Side
    agree: Agreement
    # A file that reaches gauss through a pipe.
    piped: str = ""

    def race(self, gauss: str, seconds: float) -> tuple[float, float]:
        """Return the times of both sides at their best in about so many seconds of rounds, if they agree."""
        through = ["sh", "-c", f'cat {self.piped} | "$@"', "sh"] if self.piped else []
        sides = process(*through, gauss, *self.arguments.split()), self.peer
        first = in_turn(1, *sides, pause=PAUSE)
        if not self.agree(Path("out0"), Path("out1")):
            sys.exit(f"the two sides disagree: {self.name}")
        rounds = min(6, max(2, int(seconds / (sum(first) + 2 * PAUSE))))
        ours, theirs = map(min, first, in_turn(rounds, *sides, pause=PAUSE, summary=min))
        return ours, theirs


def dump(path: str | Path, value: object) -> None:
    Path(path).write_bytes(orjson.dumps(value, option=orjson.OPT_SERIALIZE_NUMPY, default=np.ascontiguousarray))


def load(path: str | Path) -> dict[str, Any]:
    return dict(orjson.loads(Path(path).read_bytes()))


def save_npy(path: Path, array: Array) -> None:
    with path.open("wb") as file:
        np.save(file, array)


def same(read: Callable[[Path], Any], tolerance: float = 1e-9) -> Agreement:
    return lambda ours, theirs: bool(np.allclose(read(ours), read(theirs), rtol=tolerance, atol=tolerance / 100))


def run(command: list[str], out: Path) -> None:
    with out.open("wb") as file:
        subprocess.run(command, stdout=file, check=True)


def in_turn(
    rounds: int, *sides: Side, pause: float = 0, summary: Callable[[list[float]], float] = statistics.median
) -> list[float]:
    """Return a summary of the times of each side. Each writes a new file, named by its position."""
    times: list[list[float]] = [[] for _ in sides]
    for _ in range(rounds):
        for index, side in enumerate(sides):
            out = Path(f"out{index}")
            out.unlink(missing_ok=True)
            time.sleep(pause)
            start = time.perf_counter()
            side(out)
            times[index].append(time.perf_counter() - start)
    return [summary(own) for own in times]


def process(*command: str) -> Callable[[Path], None]:
    return lambda out: run(list(command), out)
