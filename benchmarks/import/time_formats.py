"""Measures how fast each format is read, beside parsers that only parse it.

Each file is generated, read from the page cache by a fresh process, and deleted. Figures are the best of the tries, in
CPU time, user and system: all of them use one thread, so that is the elapsed time on an idle machine.
`import` is reading the file into results; `show` is all of `warpgauge show --format json`. The peers, if installed,
are orjson and pyarrow's CSV reader on one thread; they build no cases and check nothing.
"""

import argparse
import importlib.util
import os
import subprocess
import sys
import tempfile
from pathlib import Path

from shapes import SHAPES

PEERS = {
    ".json": ("orjson", "orjson.loads(open(path, 'rb').read())"),
    ".csv": ("pyarrow.csv", "pyarrow.csv.read_csv(path, pyarrow.csv.ReadOptions(use_threads=False))"),
}


def measure(*command: str | Path, keep_output: bool = True) -> tuple[list[str], float, float]:
    """The words that a command prints, or none if it fails; its CPU seconds; and its peak memory in bytes."""
    child = subprocess.Popen(command, stdout=subprocess.PIPE if keep_output else subprocess.DEVNULL, text=True)
    words = child.stdout.read().split() if child.stdout else ["done"]
    _, status, usage = os.wait4(child.pid, 0)
    return words if status == 0 else [], usage.ru_utime + usage.ru_stime, usage.ru_maxrss * 1024


def peer_seconds(path: Path) -> float | None:
    module, call = PEERS.get(path.suffix, ("", ""))
    if not module or "utf16" in path.name or not importlib.util.find_spec(module.split(".")[0]):
        return None
    program = f"import sys, {module}; from time import process_time as now; path = sys.argv[1]\n"
    program += f"start = now(); kept = {call}; print(now() - start)"
    words, _, _ = measure(sys.executable, "-c", program, path)
    return float(words[0]) if words else None


def report(path: Path, programs: Path, tries: int, import_only: bool) -> str:
    size = path.stat().st_size
    imports = [measure(programs / "time_import", path) for _ in range(tries)]
    if not imports[0][0]:
        return f"| {path.name} | {size / 1e6:.0f} | refused | | | | |"
    seconds: list[list[float | None]] = [[float(words[0]) for words, _, _ in imports], [], []]
    for _ in range(0 if import_only else tries):
        shown, took, _ = measure(programs / "warpgauge", "show", path, "--format", "json", keep_output=False)
        seconds[1].append(took if shown else None)
        seconds[2].append(peer_seconds(path))
    best = [min(filter(None, each), default=None) for each in seconds]
    rates = " | ".join(f"{size / 1e6 / each:.0f}" if each else "" for each in best)
    return f"| {path.name} | {size / 1e6:.0f} | {imports[0][0][1]} | {rates} | {imports[0][2] / size:.1f} |"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("shapes", nargs="*", help=f"any of {', '.join(SHAPES)}; all by default")
    parser.add_argument("--megabytes", type=float, nargs="+", default=[100])
    parser.add_argument("--tries", type=int, default=3)
    parser.add_argument("--import-only", action="store_true")
    parser.add_argument("--programs", type=Path, default=Path(__file__).parents[2] / "build/bin")
    arguments = parser.parse_args()
    print("| File | MB | Cases | import MB/s | show MB/s | Peer MB/s | Memory / file |\n|---|--:|--:|--:|--:|--:|--:|")
    for name in arguments.shapes or SHAPES:
        for megabytes in arguments.megabytes:
            with tempfile.TemporaryDirectory() as folder:
                path = Path(folder) / name
                SHAPES[name].write(path, int(megabytes * 1e6))
                print(report(path, arguments.programs, arguments.tries, arguments.import_only), flush=True)


if __name__ == "__main__":
    main()
