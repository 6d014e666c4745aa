"""Measures the Python package on a GPU: the figures of docs/figures.md. It needs PyTorch, Triton and CuPy.

WARPGAUGE_BUILD names another build folder than build/.
"""

import json
import os
import statistics
import subprocess
import sys
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path

import cupy
import same_kernels
import torch
import triton.testing

import warpgauge

BUILD = Path(os.environ.get("WARPGAUGE_BUILD", same_kernels.ROOT / "build"))
CALLS = 12


def times_of(*programs: Path) -> dict[str, float]:
    command = [sys.executable, "-m", "warpgauge", "run", *map(str, programs), "--format", "json"]
    return {case["id"]: case["time_s"] for case in json.loads(subprocess.check_output(command))["cases"]}


def agreement() -> None:
    from_cpp = times_of(BUILD / "bin/example_copy", BUILD / "bin/bench_spin")
    from_script = times_of(Path(same_kernels.__file__))
    functions = {f"spin/spin[us={us}]": same_kernels.spinner(us) for us in (2, 10, 100)}
    for n in warpgauge.pow2(16, 24, 4):
        source = cupy.from_dlpack(torch.rand(4 * n, device="cuda"))
        functions[f"copy/vectorized[n={n}]"] = same_kernels.copier(source, cupy.empty_like(source))
    print("The same kernel from C++, from a Python script, and from measure()")
    for name, function in functions.items():
        cpp = from_cpp[name]
        others = (from_script[name], warpgauge.measure(function).time)
        gaps = "  ".join(f"{1e6 * (each - cpp):+.3f} µs = {each / cpp - 1:+.2%}" for each in others)
        print(f"  {name:30} {1e6 * cpp:8.3f} µs  {gaps}")


def repeat(name: str, call: Callable[[], float]) -> None:
    call()
    walls, times = [], []
    for _ in range(CALLS):
        start = time.perf_counter()
        times.append(call())
        walls.append(time.perf_counter() - start)
    print(
        f"  {name:24} returns in {1e3 * statistics.median(walls):5.1f} ms (longest {1e3 * max(walls):5.1f}); reads"
        f" {1e6 * min(times):7.2f} to {1e6 * max(times):7.2f} µs, {max(times) / min(times) - 1:.2%} apart"
    )


def latency() -> None:
    functions: dict[str, Callable[[], object]] = {}
    for n in (2**10, 2**22, 2**25):
        x = torch.rand(n, device="cuda")
        functions[f"add of {n} floats"] = partial(torch.add, x, x)
    for n in (2048, 4096):
        a, b = torch.randn(2, n, n, device="cuda", dtype=torch.float16)
        functions[f"FP16 GEMM {n}"] = partial(torch.matmul, a, b)
    for tool, measure in [
        ("measure", lambda function: warpgauge.measure(function).time),
        ("do_bench", lambda function: triton.testing.do_bench(function) / 1e3),
    ]:
        print(f"{CALLS} calls of {'Triton' if tool == 'do_bench' else 'Warpgauge'}'s {tool}")
        for name, function in functions.items():
            repeat(name, partial(measure, function))


if __name__ == "__main__":
    agreement()
    latency()
