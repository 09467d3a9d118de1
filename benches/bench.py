"""Measure gauss, and print Markdown tables. Each timed job first checks that both sides agree."""

import argparse
import contextlib
import subprocess
import tempfile
import time
from collections.abc import Callable
from pathlib import Path

import alarms
import boxes
import grid
import kernels
import numpy as np
import startup
import streams
from timing import run


def measure(pipeline: str) -> tuple[float, float]:
    """Return the seconds and the peak MiB of the command that `{}` stands before."""
    start = time.perf_counter()
    subprocess.run(pipeline.format("env time -f %M -o peak") + " > /dev/null", shell=True, check=True)
    return time.perf_counter() - start, int(Path("peak").read_text()) / 1024


def growth(gauss: str) -> None:
    print("| 10 variables | 1e6 rows | 1e7 rows | ratio | peak memory |\n|---|---|---|---|---|")
    Path("step2.json").write_text('{"matrix": [[0.9, 0.1], [0, 0.9]], "cov": 1}')
    for rows in ("1e6", "1e7"):
        run([gauss, "sample", "10.json", "-n", rows, "--format", "csv"], Path(f"{rows}.csv"))
    commands = {
        "`sample`": "sample 10.json -n ROWS",
        "`fit`": "fit ROWS.csv",
        "`pdf --alpha`": "pdf 10.json --points ROWS.csv --alpha 1e-30",
        "`pdf --format npy`": "pdf 10.json --points ROWS.csv --format npy",
        "`condition --points`": "condition 10.json --points ROWS.csv --noise-var 1 --keep v0",
        "`filter`": "filter 2.json --points ROWS.csv --step step2.json --noise-var 1",
    }
    for name, command in commands.items():
        rounds = [[measure(f"{{}} {gauss} {command.replace('ROWS', rows)}") for rows in ("1e6", "1e7")] for _ in "123"]
        (short, long), peak = np.median(rounds, axis=0)[:, 0], np.max(rounds, axis=(0, 1))[1]
        print(f"| {name} | {short:.2f} s | {long:.2f} s | {long / short:.1f}× | {peak:.0f} MiB |", flush=True)


def main() -> None:
    parts: dict[str, Callable[[str], None]] = {
        "streams": lambda gauss: streams.race(gauss, options.only),
        "grid": lambda gauss: grid.race(gauss, options.only),
        "startup": startup.race,
        "growth": growth,
        "cdf": boxes.race,
        "coverage": boxes.coverage,
        "quantile": boxes.joint_quantiles,
        "checks": alarms.calibration,
        "kernels": kernels.accuracy,
    }
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("gauss", type=Path)
    parser.add_argument("parts", nargs="*", help=f"some of: {', '.join(parts)}")
    parser.add_argument("--only", default="", help="time only the jobs with this in their names")
    options = parser.parse_args()
    gauss, names = str(options.gauss.resolve()), options.parts or list(parts)
    with tempfile.TemporaryDirectory() as folder, contextlib.chdir(folder):
        if {"streams", "growth"} & set(names):
            streams.make_data()
        for name in names:
            parts[name](gauss)
            print()


if __name__ == "__main__":
    main()
