"""Usage: time_tool.py [accuracy] [suite] [compile]

Measures Warpgauge itself: the figures of docs/figures.md. With no argument, all of them. `compile` needs no GPU.
WARPGAUGE_BUILD names another build folder than build/.
"""

import json
import os
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from typing import Any

ROOT = Path(__file__).resolve().parents[2]
BUILD = Path(os.environ.get("WARPGAUGE_BUILD", ROOT / "build"))
PROCESSES = 10


def timed(*command: str | Path) -> tuple[float, str]:
    start = time.perf_counter()
    output = subprocess.run(command, stdout=subprocess.PIPE, text=True, check=True).stdout
    return time.perf_counter() - start, output


def run(program: str, *options: str) -> tuple[float, list[dict[str, Any]]]:
    seconds, output = timed(BUILD / "bin/warpgauge", "run", BUILD / "bin" / program, "--format", "json", *options)
    return seconds, json.loads(output)["cases"]


def accuracy() -> None:
    print("How much longer than their true duration spin kernels read")
    for timer in ("cupti", "events"):
        for case in run("bench_spin", "--timer", timer)[1]:
            print(f"  {timer:6} {case['axes']['us']:>4} µs: {1e6 * case['time_s'] - float(case['axes']['us']):+.2f} µs")


def suite() -> None:
    runs = [run("bench_mixed") for _ in range(PROCESSES)]
    walls = [seconds for seconds, _ in runs]
    print(f"The mixed suite in {PROCESSES} processes: {' '.join(f'{wall:.2f}' for wall in walls)} s")
    print(f"  median {statistics.median(walls):.2f} s, longest {max(walls):.2f} s")
    shares = []
    for repeats in zip(*(cases for _, cases in runs), strict=True):
        times = [case["time_s"] for case in repeats]
        mean, sd = statistics.mean(times), statistics.stdev(times)
        shares.append(sd / max(0.003 * mean, 30e-9))
        rounds = statistics.mean(len(case["rounds"]) for case in repeats)
        print(
            f"  {repeats[0]['id']:30} {1e6 * mean:8.3f} µs  sd {1e9 * sd:5.0f} ns = {sd / mean:6.2%}"
            f"  {shares[-1]:4.2f} of the bound  {rounds:4.1f} rounds"
        )
    print(f"  worst case: {max(shares):.2f} of the bound (0.3% or 30 ns)")


def compile_time() -> None:
    benchmark = ROOT / "examples/copy.cu"
    source = benchmark.read_text()
    kernel = source[source.index("static __global__") : source.index("const auto copy")]
    nvcc = ["nvcc", "-std=c++20", "-O3", "-arch=sm_90", f"-I{ROOT / 'include'}"]
    libraries = [BUILD / "src/libwarpgauge_bench.a", BUILD / "src/libwarpgauge_core.a"]
    with tempfile.TemporaryDirectory() as folder:
        bare, output = Path(folder) / "bare.cu", Path(folder) / "output"
        bare.write_text(f"#include <cstdint>\n{kernel}int main() {{ copy_kernel<<<1, 1>>>(nullptr, nullptr, 0); }}\n")
        for what, bare_job, benchmark_job in [
            ("Compiling", ["-c"], ["-c"]),
            ("Compiling and linking", [], [str(library) for library in libraries]),
        ]:
            pairs = [
                (
                    timed(*nvcc, bare, *bare_job, "-o", output)[0],
                    timed(*nvcc, benchmark, *benchmark_job, "-o", output)[0],
                )
                for _ in range(7)
            ]
            alone, full = (statistics.median(times) for times in zip(*pairs, strict=True))
            print(f"{what} {benchmark.name}: {full:.2f} s; its kernel alone: {alone:.2f} s; {full / alone:.2f}x")


if __name__ == "__main__":
    parts = {"accuracy": accuracy, "suite": suite, "compile": compile_time}
    if not set(sys.argv[1:]) <= set(parts):
        sys.exit(__doc__)
    for name in sys.argv[1:] or parts:
        parts[name]()
