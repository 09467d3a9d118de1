"""Jobs on long tables, in every format, beside numpy with polars, statsmodels and scikit-learn."""

from collections.abc import Callable, Iterator
from pathlib import Path

import numpy as np
import polars as pl
import scipy.linalg
import scipy.special
import scipy.stats
from sklearn.decomposition import PCA
from statsmodels.tsa.statespace.kalman_smoother import SMOOTHER_STATE, SMOOTHER_STATE_COV, KalmanSmoother
from timing import Array, Job, dump, load, same, save_npy


def load_spec(path: str | Path) -> tuple[Array, Array]:
    spec = load(path)
    return np.array(spec["mean"]), np.array(spec["cov"])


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


def all_fields(points: Array, rows: int | None = None) -> pl.DataFrame:
    normal = scipy.stats.multivariate_normal(*load_spec("10.json"))
    log = normal.logpdf(points)
    distance = 2 * (normal.logpdf(normal.mean) - log)
    if rows:
        tail = scipy.special.fdtrc(10, rows - 10, distance * (rows * (rows - 10) / (10 * (rows**2 - 1))))
    else:
        tail = scipy.special.chdtrc(10, distance)
    return pl.DataFrame({"pdf": np.exp(log), "logpdf": log, "mahalanobis_sq": distance, "p_value": tail})


def fit(rows: Array, out: Path) -> None:
    dump(out, {"mean": rows.mean(axis=0), "cov": np.cov(rows, rowvar=False)})


def fit_rank(out: Path) -> None:
    rows = np.load("wide.npy")
    pca = PCA(20, svd_solver="full").fit(rows)
    residual = pca.noise_variance_ * (len(rows) - 20) / (rows.shape[1] - 20)
    factor = pca.components_.T * np.sqrt(pca.explained_variance_ - residual)
    dump(out, {"mean": pca.mean_, "factor": factor, "residual": residual})


def predict(out: Path) -> None:
    (mean, cov), seen = load_spec("10.json"), read_csv("7.csv")
    rest = mean[7:] + (seen - mean[:7]) @ scipy.linalg.solve(cov[:7, :7], cov[:7, 7:], assume_a="pos")
    frame(rest).write_csv(out)


def impute(out: Path) -> None:
    (mean, cov), rows = load_spec("10.json"), pl.read_csv("7gaps.csv").to_numpy(order="c")
    patterns = np.packbits(np.isnan(rows), axis=1).ravel()
    order, rest = np.argsort(patterns, kind="stable"), np.empty((len(rows), 3))
    for group in np.split(order, np.flatnonzero(np.diff(patterns[order])) + 1):
        seen = np.flatnonzero(~np.isnan(rows[group[0]]))
        gains = np.linalg.solve(cov[np.ix_(seen, seen)], cov[seen, 7:])
        rest[group] = mean[7:] + (rows[group][:, seen] - mean[seen]) @ gains
    frame(rest).write_csv(out)


def impute_by_factors(out: Path) -> None:
    spec, rows = load("factors.json"), np.load("factors.npy")
    factor = np.array(spec["factor"])
    scaled = factor / np.array(spec["residual"])[:, None]
    precision = np.eye(factor.shape[1]) + factor.T @ scaled
    for row in rows:
        blanks = np.flatnonzero(np.isnan(row))
        row[blanks], own = 0, factor[blanks]
        row[blanks] = own @ np.linalg.solve(precision - own.T @ scaled[blanks], row @ scaled)
    save_npy(out, rows)


def project(out: Path) -> None:
    mean, cov = load_spec("10.json")
    frame((read_csv("10.csv") - mean) @ np.linalg.eigh(cov)[1][:, :-4:-1]).write_csv(out)


def evaluate(out: Path) -> None:
    rows = read_csv("10.csv").T
    frame(
        np.column_stack([np.hypot(rows[0], rows[1]) * np.exp(rows[2]), np.sin(rows[3]) + rows[4:].sum(axis=0)])
    ).write_csv(out)


def kalman(states: int, table: str, flags: str, step_file: str) -> Callable[[Path], None]:
    def peer(out: Path) -> None:
        step, sensor = load(step_file), load(f"sensor{states}.json")
        move, noise = np.array(step["matrix"]), np.array(step["cov"])
        model = KalmanSmoother(2, states, design=sensor["matrix"], obs_cov=sensor["cov"], transition=move)
        model["selection"], model["state_cov"] = np.eye(states), noise
        model.bind(pl.read_csv(table).to_numpy(order="c"))
        model.initialize_known(np.zeros(states), move @ move.T + noise)
        if "--sd" in flags:
            smoothed = model.smooth(SMOOTHER_STATE | SMOOTHER_STATE_COV)
            states_out = np.hstack([smoothed.smoothed_state.T, np.sqrt(smoothed.smoothed_state_cov.diagonal())])
        else:
            states_out = (model.smooth(SMOOTHER_STATE).smoothed_state if flags else model.filter().filtered_state).T
        frame(states_out).write_csv(out)

    return peer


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
    yield Job("`fit`, 1e6 × 10, from CSV", "fit 10.csv", lambda out: fit(read_csv("10.csv"), out), specs)
    yield Job("`fit`, 1e6 × 10, from JSON Lines", "fit 10.jsonl", lambda out: fit(read_lines("10.jsonl"), out), specs)
    yield Job("`fit`, 2e5 × 100, from npy", "fit 100.npy", lambda out: fit(np.load("100.npy"), out), specs)
    yield Job(
        "`fit`, 2e5 × 100, from float32 npy by column",
        "fit columns.npy",
        lambda out: fit(np.load("columns.npy").astype(float), out),
        specs,
    )
    yield Job("`fit`, 2e5 × 100 with a sum, from npy", "fit sum.npy", lambda out: fit(np.load("sum.npy"), out), specs)
    yield Job(
        "`fit --rank 20`, 120 × 30,000, from npy",
        "fit wide.npy --rank 20",
        fit_rank,
        same(lambda path: np.abs(load(path)["factor"]), 1e-6),
    )
    yield Job(
        "`pdf` under a fitted spec, 1e6 × 10, CSV to CSV, all fields",
        "pdf fitted.json --points 10.csv --format csv",
        lambda out: all_fields(read_csv("10.csv"), 45).write_csv(out),
        same(read_csv),
    )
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
    for title, table, peer in [("", "7.csv", predict), (", 10% blank", "7gaps.csv", impute)]:
        arguments = f"condition 10.json --points {table} --keep 7: --format csv"
        yield Job(f"`condition --points`, 1e6 rows, 3 from 7{title}", arguments, peer, same(read_csv))
    yield Job(
        "`condition --points`, 1e4 × 500, rank 10, 10% blank, npy to npy",
        "condition factors.json --points factors.npy --format npy",
        impute_by_factors,
        same(np.load),
    )
    yield Job(
        "`transform --points --axes 3`, 1e6 × 10",
        "transform 10.json --points 10.csv --axes 3 --format csv",
        project,
        same(lambda path: np.abs(read_csv(path))),
    )
    yield Job(
        "`transform --points -e`, 1e6 × 10",
        "transform --points 10.csv -e a=hypot(v0,v1)*exp(v2) -e b=sin(v3)+v4+v5+v6+v7+v8+v9 --format csv",
        evaluate,
        same(read_csv),
    )
    for states in (4, 20):
        for title, table, step in [
            ("", "2.csv", "step"),
            (", 5% blank", "2gaps.csv", "step"),
            (", 5% blank, singular noise", "2gaps.csv", "singular"),
            (", 5% blank, no noise", "2gaps.csv", "rigid"),
        ]:
            for flags in ("", " --smooth", " --smooth --sd"):
                maps = f"--step {step}{states}.json --observe sensor{states}.json"
                yield Job(
                    f"`filter{flags}`, 1e5 rows, {states} states{title}",
                    f"filter prior{states}.json {maps} --points {table} --format csv{flags}",
                    kalman(states, table, flags, f"{step}{states}.json"),
                    same(read_csv, 1e-5),
                )


def make_data() -> None:
    random = np.random.default_rng(0)
    for size in (2, 10, 100):
        root = random.standard_normal((size, 2 * size))
        names = [f"v{i}" for i in range(size)]
        dump(f"{size}.json", {"names": names, "mean": random.standard_normal(size), "cov": root @ root.T / (2 * size)})
    dump("fitted.json", load("10.json") | {"fitted": {"rows": 45, "ddof": 1, "kind": "full"}})
    rows = draw("10.json", 1_000_000)
    frame(rows).write_csv("10.csv")
    frame(rows).write_ndjson("10.jsonl")
    for part, share in [(rows[:, :7], 0.1), (rows[:100_000, :2], 0.05)]:
        frame(part).write_csv(f"{part.shape[1]}.csv")
        frame(np.where(random.random(part.shape) < share, np.nan, part)).fill_nan(None).write_csv(
            f"{part.shape[1]}gaps.csv"
        )
    rows = draw("100.json", 200_000)
    np.save("100.npy", rows)
    np.save("columns.npy", np.asfortranarray(rows, dtype=np.float32))
    np.save("sum.npy", np.column_stack([rows[:, 1:], rows[:, 1] + rows[:, 2]]))
    factor, rows = np.random.default_rng(2).standard_normal((500, 10)), rows[:50_000].reshape(10_000, 500)
    dump("factors.json", {"mean": np.zeros(500), "factor": factor, "residual": np.linspace(0.5, 1, 500)})
    np.save("factors.npy", np.where(rows % 0.01 < 0.001, np.nan, rows + rows[:, :10] @ factor.T))
    np.save(
        "wide.npy",
        random.standard_normal((120, 30)) @ random.standard_normal((30, 30_000))
        + random.standard_normal((120, 30_000)),
    )
    for states in (4, 20):
        move, root = (
            np.linalg.qr(random.standard_normal((states, states)))[0],
            random.standard_normal((states, 2 * states)),
        )
        dump(f"prior{states}.json", {"names": [f"s{i}" for i in range(states)], "mean": np.zeros(states), "cov": 1})
        dump(f"step{states}.json", {"matrix": 0.95 * move, "cov": root @ root.T / (20 * states)})
        dump(f"rigid{states}.json", {"matrix": move, "cov": np.zeros((states, states))})
        thin = root[:, : states // 2]
        dump(f"singular{states}.json", {"matrix": 0.95 * move, "cov": thin @ thin.T / (5 * states)})
        dump(
            f"sensor{states}.json",
            {"names": ["v0", "v1"], "matrix": random.standard_normal((2, states)), "cov": np.eye(2)},
        )


def race(gauss: str, only: str) -> None:
    print("| job | gauss | Python | ratio |\n|---|---|---|---|")
    for job in jobs():
        if only in job.name:
            ours, theirs = job.race(gauss, 3)
            print(f"| {job.name} | {ours * 1e3:.0f} ms | {theirs * 1e3:.0f} ms | {theirs / ours:.1f}× |", flush=True)
