"""Small calls: their time beside `cat`. Run on a binary with symbols, this prints the order of their functions."""

import contextlib
import itertools
import re
import shutil
import subprocess
import sys
import tempfile
from collections import defaultdict
from pathlib import Path

from timing import dump, in_turn, process

SMALL_CALLS = [
    "new --names x,y --sd 1,2 --corr 0.5",
    "fit small.csv",
    "marginal pair.json --keep v0",
    "condition pair.json --given v1=3",
    "product pair.json pair.json",
    "add pair.json pair.json",
    "transform pair.json -e d=v0-v1",
    "filter pair.json --points small.csv --noise-var 1",
    "solve pair.json --matrix 1;2",
    "regress pair.json --on v0",
    "pdf pair.json --at 1,2",
    "cdf pair.json --upper 1,2",
    "quantile pair.json -p 0.9",
    "sample pair.json",
    "describe pair.json",
    "compare pair.json pair.json",
    "plot pair.json",
]


def make_data() -> None:
    dump("pair.json", {"names": ["v0", "v1"], "mean": [1 / 3, 2 / 7], "cov": [[2 / 3, 1 / 7], [1 / 7, 13 / 11]]})
    Path("small.csv").write_text("v0,v1\n1,2\n2,3\n4,7\n")


def race(gauss: str) -> None:
    make_data()
    calls = {"`cat`": process(shutil.which("cat") or "cat", "pair.json")}
    calls |= {f"`gauss {call.split()[0]}`": process(gauss, *call.split()) for call in SMALL_CALLS}
    python = "import json, numpy as n; c = n.array(json.load(open('pair.json'))['cov']); print(c[0, 1] / c[1, 1])"
    peers = {"Python with numpy": process(sys.executable, "-c", python)}
    if shutil.which("Rscript"):
        r = "c <- jsonlite::fromJSON('pair.json')$cov; cat(c[1, 2] / c[2, 2])"
        peers["R with jsonlite"] = process("Rscript", "-e", r)
    times = dict(zip(calls, in_turn(300, *calls.values()), strict=True))
    times.update(zip(peers, in_turn(9, *peers.values()), strict=True))
    print("| one small call | time | against `cat` |\n|---|---|---|")
    for name, seconds in times.items():
        print(f"| {name} | {seconds * 1e3:.2f} ms | {seconds / times['`cat`']:.2f}× |")


def patterns(gauss: str, call: str) -> set[str]:
    """Return the Rust functions that a call runs, without the parts of a name that vary by build or processor."""
    trace = [
        "valgrind",
        "-q",
        "--tool=callgrind",
        "--demangle=no",
        "--compress-strings=no",
        "--callgrind-out-file=trace",
    ]
    subprocess.run([*trace, gauss, *call.split()], stdout=subprocess.DEVNULL, check=True)
    names = re.findall(r"^fn=(_ZN.+)17h[0-9a-f]{16}E", Path("trace").read_text(), re.MULTILINE)
    return {
        re.sub(r"([a-z_]+)\d+\1_(avx|default).*|$", lambda found: f"{found[1]}*" if found[1] else "17h*", name, count=1)
        for name in names
    }


def print_order(gauss: str) -> None:
    make_data()
    users: dict[str, list[str]] = defaultdict(list)
    for call in SMALL_CALLS:
        for pattern in patterns(gauss, call):
            users[pattern].append(call.split()[0])
    print(
        "/* Written by `make startup-order`: the functions of small calls, side by side. A stale name does no harm. */"
    )
    print("SECTIONS { .text.small_calls : {")
    order = sorted(users, key=lambda pattern: (-len(users[pattern]), users[pattern], pattern))
    for _, group in itertools.groupby(order, key=users.get):
        print("*(" + "\n  ".join(f".text*.{pattern}" for pattern in group) + ")")
    print("} } INSERT BEFORE .text;")


if __name__ == "__main__":
    binary = str(Path(sys.argv[1]).resolve())
    with tempfile.TemporaryDirectory() as folder, contextlib.chdir(folder):
        print_order(binary)
