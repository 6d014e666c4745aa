"""Usage: time_verdicts.py [itself[=N]] [planted[=N]] [fine[=N]] [power_cap] [large]

Measures the verdicts: the figures of docs/verdicts.md. With no argument, all of them. N is the number of tries.
`large` needs no GPU. WARPGAUGE_BUILD names another build folder than build/.
"""

import json
import os
import random
import resource
import shlex
import statistics
import subprocess
import sys
import tempfile
import time
from collections import Counter
from collections.abc import Callable
from pathlib import Path
from typing import Any

BIN = Path(os.environ.get("WARPGAUGE_BUILD", Path(__file__).resolve().parents[2] / "build")).absolute() / "bin"
Rows = list[dict[str, Any]]


def warpgauge(*arguments: str | Path) -> tuple[float, str]:
    start = time.perf_counter()
    done = subprocess.run([BIN / "warpgauge", *arguments], stdout=subprocess.PIPE, text=True, check=False)
    if done.returncode not in (0, 1, 2):
        sys.exit(f"warpgauge {arguments[0]} ended with {done.returncode}")
    return time.perf_counter() - start, done.stdout


def judged(*arguments: str | Path) -> tuple[float, Rows]:
    seconds, output = warpgauge(*arguments, "--format", "json")
    return seconds, json.loads(output)["rows"]


def script(path: Path, body: str) -> Path:
    path.write_text(f"#!/bin/sh\n{body}\n")
    path.chmod(0o755)
    return path


def repeat_ab(title: str, tries: int, *arguments: str | Path) -> None:
    print(f"{title}, {tries} times", flush=True)
    runs = [judged("ab", *arguments) for _ in range(tries)]
    walls = [seconds for seconds, _ in runs]
    print(f"  seconds: median {statistics.median(walls):.1f}, longest {max(walls):.1f}")
    unchanged = [[row for row in rows if not row["id"].startswith("planted")] for _, rows in runs]
    alarms = sum(any(row["verdict"] in ("SLOW", "FAST") for row in rows) for rows in unchanged)
    flat = [row for rows in unchanged for row in rows]
    covered = sum(row["low"] is not None and row["low"] <= 0 <= row["high"] for row in flat)
    print(f"  unchanged cases: {alarms} tries with an alarm, {dict(Counter(row['verdict'] for row in flat))}")
    print(f"  their intervals hold zero in {covered} of {len(flat)}")
    print(f"  not SAME: {dict(Counter(row['id'] for row in flat if row['verdict'] != 'SAME'))}")
    for repeats in zip(*(rows for _, rows in runs), strict=True):
        if repeats[0]["id"].startswith("planted"):
            change = statistics.median(row["change"] or 0 for row in repeats)
            print(f"  {repeats[0]['id']}: {dict(Counter(row['verdict'] for row in repeats))}, median {change:+.2%}")


def with_planted(folder: Path, percent: int) -> list[Path]:
    program = shlex.quote(str(BIN / "bench_planted"))
    return [script(folder / f"plus{each}", f"PLANTED_PERCENT={each} exec {program}") for each in (0, percent)]


def itself(_: Path, tries: int = 30) -> None:
    repeat_ab("The mixed suite against itself", tries, BIN / "bench_mixed", BIN / "bench_mixed")


def planted(folder: Path, tries: int = 20) -> None:
    repeat_ab("The mixed suite and two kernels with 2% more work", tries, *with_planted(folder, 2))


def fine(folder: Path, tries: int = 10) -> None:
    repeat_ab("The same with 1% more work, at a margin of 0.5%", tries, *with_planted(folder, 1), "--margin", "0.5%")


def power_cap(folder: Path) -> None:
    print("FP16 GEMM 4096 at the power cap, under a policy that allows no throttling")
    file = folder / "baselines.json"
    gemm = ["-b", "gemm", "-a", "n=4096", "--mode", "sustained"]
    warpgauge("baseline", "record", file, BIN / "bench_mixed", *gemm, "--processes", "1")
    baselines = json.loads(file.read_text())
    baselines["default_valid_when"]["allow_throttle"] = ["GpuIdle"]
    baselines["cases"][0]["value"] *= 0.8  # so that the throttled times would be SLOW if they counted
    file.write_text(json.dumps(baselines))
    (row,) = judged("gate", file)[1]
    print(f"  Warpgauge's baselines: {row['verdict']}: {row['reason']}")

    command = shlex.join([str(BIN / "bench_mixed"), *gemm, "--min-rounds", "1", "--max-rounds", "1"])
    program = script(folder / "bench", f"{command} >/dev/null && echo 'gemm 1 ms 500 GFLOPS'")
    file.write_text(json.dumps({"kernels": {"gemm.cu": {"exe": str(program), "4096": {"gflops": 1000}}}}))
    (row,) = judged("gate", file)[1]
    print(f"  a printing program: {row['verdict']}: {row['reason']}")


def large(folder: Path, cases: int = 100_000) -> None:
    """Files as `run` writes them: each case has a kernel, and six rounds of 24 launches in busy time and span."""
    generator = random.Random(1)

    def rounds(nanoseconds: float) -> str:
        placements = [nanoseconds * generator.gauss(1, 0.005) for _ in range(6)]
        series = [{"samples_ns": [round(each * generator.gauss(1, 0.01)) for _ in range(24)]} for each in placements]
        state = {"throttle": [], "sm_clock_mhz": 1980, "temperature_c": 35, "other_process_busy": False}
        return json.dumps([{"busy": each, "span": each, "gpu": state} for each in series], separators=(",", ":"))

    def case(index: int) -> str:
        name = {"benchmark": f"kernel{index // 1000}", "axes": {"m": str(index % 1000 // 10), "n": str(index % 10)}}
        method = {"status": "ok", "unit": "s", "timer": "cupti", "mode": "burst", "cache": "cold"}
        kernels = [{"name": "void kernel<float>(float const*, float*, long)", "calls": 1, "time_s": 1e-5}]
        return json.dumps({**name, **method, "kernels": kernels}, separators=(",", ":"))[:-1]

    files = [folder / "old.json", folder / "new.json"]
    for file, slowdown in zip(files, (1, 1.1), strict=True):
        pool = [rounds((10 + index) * 1e3 * (slowdown if index % 10 == 0 else 1)) for index in range(1000)]
        with file.open("w") as out:
            out.write('{\n  "format":"warpgauge-results",\n  "version":1,\n  "tool":"warpgauge",\n  "cases":[')
            out.writelines(f'{"," * (i > 0)}\n    {case(i)},"rounds":{pool[i % 1000]}}}' for i in range(cases))
            out.write("\n  ]\n}\n")
    print(f"compare of two runs of {cases} cases, {files[0].stat().st_size / 1e6:.0f} MB each; best of 3")
    for form in ("terminal", "markdown", "json", "csv", "junit"):
        print(f"  {form:8} {min(warpgauge('compare', *files, '--format', form)[0] for _ in range(3)):.2f} s")
    print(f"  at most {resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss / 1e3:.0f} MB")


def main() -> None:
    parts: list[Callable[..., None]] = [large, itself, planted, fine, power_cap]
    by_name = {part.__name__: part for part in parts}
    for word in sys.argv[1:] or by_name:
        name, *count = word.split("=")
        if name not in by_name:
            sys.exit(__doc__)
        with tempfile.TemporaryDirectory() as folder:
            by_name[name](Path(folder), *map(int, count))
        sys.stdout.flush()


if __name__ == "__main__":
    main()
