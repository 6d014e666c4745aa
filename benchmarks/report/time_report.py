"""Usage: time_report.py [WARPGAUGE]

Times writing and opening large reports: the figures in docs/reports.md. Each case has 6 rounds of 24 launches. It needs
Playwright and Chromium.
"""

import importlib
import json
import random
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from itertools import islice, product
from pathlib import Path
from typing import Any

REPEATS = 3
DRAWN = "() => document.querySelector('h1') && !document.querySelector('[aria-busy=true]')"


def write_run(file: Path, count: int, seed: int) -> None:
    """Four GEMM benchmarks over m, n and k, each beside a reference."""
    draw = random.Random(seed)
    jitters = [[draw.gauss(1, 0.01) for _ in range(24)] for _ in range(997)]
    state = {"throttle": [], "sm_clock_mhz": 1980, "temperature_c": 40, "other_process_busy": False}
    sides = [64 * step for step in range(1, round((count / 8) ** (1 / 3)) + 2)]
    lines = []
    for m, n, k, kind, variant in islice(product(sides, sides, sides, "abcd", ["ours", "vendor"]), count):
        flops, slower = 2 * m * n * k, 1.05 if seed > 1 and kind == "b" and k < 300 else 1
        nanoseconds = (3000 + flops / (4e5 if variant == "ours" else 3.6e5)) * slower
        launches = ([round(nanoseconds * each) for each in draw.choice(jitters)] for _ in range(6))
        case = {
            "benchmark": f"gemm_{kind}",
            "variant": variant,
            "axes": {"m": str(m), "n": str(n), "k": str(k)},
            "is_reference": variant == "vendor",
            **{"status": "ok", "unit": "s", "timer": "cupti", "mode": "burst", "cache": "cold"},
            "work": {"flops": flops, "precision": "tensor_fp16", "bytes": 2 * (m * n + n * k + m * k)},
            "kernels": [{"name": f"{variant}_{kind}<128, 128, 64>", "registers": 168, "calls": 1, "time_s": 1e-5}],
            "rounds": [{"busy": {"samples_ns": each}, "clock_mhz": 1980, "gpu": state} for each in launches],
        }
        lines.append(json.dumps(case, separators=(",", ":")))
    peaks = [
        {"name": name, "per_second": rate, "source": "made up"}
        for name, rate in [("memory", 3e12), ("tensor_fp16", 1e15)]
    ]
    head = {
        "format": "warpgauge-results",
        "version": 1,
        "tool": "warpgauge",
        "devices": [{"name": "GPU", "peaks": peaks}],
    }
    file.write_text(json.dumps(head)[:-1] + ',\n  "cases":[\n    ' + ",\n    ".join(lines) + "\n  ]\n}\n")


def time_page(browser: Any, file: Path) -> list[float]:
    """Seconds until the answer and the table are there, until every chart is, and for a filter and a click."""
    page = browser.new_page(viewport={"width": 1280, "height": 900})
    page.set_default_timeout(120_000)
    moments = [time.perf_counter()]
    page.goto(file.as_uri())
    page.wait_for_function("() => document.querySelector('h1')")
    moments.append(time.perf_counter())
    page.wait_for_function(DRAWN)
    moments.append(time.perf_counter())
    page.get_by_label("Filter cases").fill("gemm_c k=128")
    moments.append(time.perf_counter())
    page.locator("#cases tbody button").first.press("Enter")
    page.wait_for_function(DRAWN)
    moments.append(time.perf_counter())
    page.close()
    return [moments[1] - moments[0], moments[2] - moments[0], moments[3] - moments[2], moments[4] - moments[3]]


def main(program: str = "build/bin/warpgauge") -> None:
    playwright = importlib.import_module("playwright.sync_api")
    with tempfile.TemporaryDirectory() as name, playwright.sync_playwright() as driver:
        browser = driver.chromium.launch(executable_path=shutil.which("chromium"))
        old, new, report = (Path(name) / file for file in ("old.json", "new.json", "report.html"))
        print(
            f"{'':<26}{'input':>9}{'page':>9}"
            + "".join(f"{title:>9}" for title in ("written", "usable", "drawn", "filter", "case"))
        )
        for count in (10_000, 100_000):
            write_run(old, count, 1)
            write_run(new, count, 2)
            for title, inputs in (("one run", [new]), ("comparison", [old, new])):
                trials = []
                for _ in range(REPEATS):
                    start = time.perf_counter()
                    subprocess.run([program, "report", *inputs, "-o", report], check=True, stdout=subprocess.DEVNULL)
                    trials.append([time.perf_counter() - start, *time_page(browser, report)])
                sizes = "".join(
                    f"{sum(file.stat().st_size for file in files) / 1e6:6.0f} MB" for files in (inputs, [report])
                )
                medians = "".join(f"{statistics.median(column):7.2f} s" for column in zip(*trials, strict=True))
                print(f"{count:>7,} cases, {title:<11}{sizes}{medians}", flush=True)


if __name__ == "__main__":
    main(*sys.argv[1:])
