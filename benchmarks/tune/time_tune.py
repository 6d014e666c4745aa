"""Usage: time_tune.py [--repeats N] [--keep FOLDER] [SPACE...]

Sets `tune` beside an exhaustive `run` of the same candidates, both with default settings and timed as whole processes.
It needs a GPU and `./dev build bench_tune`. WARPGAUGE_BUILD names another build folder than build/.
"""

import argparse
import json
import os
import statistics
import subprocess
import time
from pathlib import Path
from typing import Any

BUILD = Path(os.environ.get("WARPGAUGE_BUILD", Path(__file__).resolve().parents[2] / "build"))
SGEMM = ["tile_m", "tile_n", "tile_k", "rows", "columns"]
TRANSPOSE = ["height", "width", "threads", "padding", "order"]
SPACES = {
    "sgemm": (["-b", "sgemm"], SGEMM),
    "transpose": (["-b", "transpose"], TRANSPOSE),
    "sgemm-deep": (["-b", "sgemm", "-a", "n=640", "-a", "k=512"], SGEMM),
    "transpose-small": (["-b", "transpose", "-a", "n=1536"], TRANSPOSE),
}


def timed(command: str, *options: str) -> tuple[float, Any]:
    words = [str(BUILD / "bin/warpgauge"), command, str(BUILD / "bin/bench_tune"), "--format", "json", *options]
    start = time.perf_counter()
    output = subprocess.run(words, stdout=subprocess.PIPE, text=True, check=True).stdout
    return time.perf_counter() - start, json.loads(output)


def measure(space: str, repeats: int, keep: Path | None) -> None:
    selection, parameters = SPACES[space]
    exhaustive_seconds, run = timed("run", *selection)
    if keep:
        (keep / f"{space}.json").write_text(json.dumps(run))
    cases = [case for case in run["cases"] if case["status"] == "ok"]
    times = {tuple(case["axes"][name] for name in parameters): case["time_s"] for case in cases}
    best = min(times.values())
    print(
        f"{space}: {len(times)} candidates that run, {sum(each <= 1.01 * best for each in times.values())} within 1% of"
        f" the best ({1e6 * best:.2f} µs; median {1e6 * statistics.median(times.values()):.2f} µs). Exhaustive:"
        f" {sum(len(case['rounds']) for case in cases)} rounds, {exhaustive_seconds:.2f} s"
    )
    for _ in range(repeats):
        seconds, table = timed("tune", *selection, "-p", ",".join(parameters))
        row = table["rows"][0]
        winner = tuple(row["parameters"][name] for name in parameters)
        print(
            f"  tune: {' '.join(winner):24} {times[winner] / best - 1:+.2%} from the best, {row['tried']} tried,"
            f" {table['rounds']} rounds, {seconds:.2f} s = {seconds / exhaustive_seconds:.3f} of the exhaustive time",
            flush=True,
        )


if __name__ == "__main__":
    parser = argparse.ArgumentParser(usage=__doc__)
    parser.add_argument("spaces", nargs="*", default=list(SPACES))
    parser.add_argument("--repeats", type=int, default=3)
    parser.add_argument("--keep", type=Path)
    arguments = parser.parse_args()
    for name in arguments.spaces:
        measure(name, arguments.repeats, arguments.keep)
