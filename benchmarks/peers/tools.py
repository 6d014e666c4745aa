"""How each tool is run, and asked for its verdicts."""

import json
import os
import re
import subprocess
import sys
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path

import in_python
from build_peers import BUILD, PROGRAMS

WARPGAUGE = BUILD / "bin/warpgauge"

Times = dict[str, dict[str, float]]  # seconds, by workload and statistic
Verdicts = dict[str, str]  # SLOW, FAST, SAME or another word for undecided, by workload


@dataclass(frozen=True)
class Reading:
    """One run of a suite, in a process of its own."""

    times: Times
    wall_seconds: float
    file: Path  # where the tool kept its results, if it does


Rule = Callable[[Reading, Reading], Verdicts]


@dataclass(frozen=True)
class Setting:
    tool: str
    name: str
    run: Callable[[Sequence[str], int, Path], Times]  # of the workloads, the planted percentage and the file
    rules: Mapping[str, Rule] = field(default_factory=dict)


def _output(*command: str | Path, percent: int = 0) -> str:
    """The exit code is ignored, since the commands that judge use it for their verdict."""
    environment = {**os.environ, "PLANTED_PERCENT": str(percent)}
    return subprocess.run(command, stdout=subprocess.PIPE, text=True, env=environment, check=False).stdout


def _choice(workloads: Sequence[str]) -> list[str]:
    return ["-a", f"workload=[{','.join(workloads)}]"]


def _run_warpgauge(options: str, workloads: Sequence[str], percent: int, file: Path) -> Times:
    _output(PROGRAMS / "under_warpgauge", *options.split(), *_choice(workloads), "-o", file, percent=percent)
    return {case["axes"]["workload"]: {"mean": case["time_s"]} for case in json.loads(file.read_text())["cases"]}


def _run_nvbench(options: str, workloads: Sequence[str], percent: int, file: Path) -> Times:
    _output(PROGRAMS / "under_nvbench", *options.split(), *_choice(workloads), "--jsonbin", file, percent=percent)
    names = {"nv/cold/time/gpu/mean": "mean", "nv/cold/time/gpu/median": "median", "nv/batch/time/gpu/mean": "batch"}
    return {
        state["axis_values"][0]["value"]: {
            names[summary["tag"]]: float(summary["data"][0]["value"])
            for summary in state["summaries"]
            if summary["tag"] in names
        }
        for state in json.loads(file.read_text())["benchmarks"][0]["states"]
    }


def _run_in_python(timer: in_python.Timer, workloads: Sequence[str], percent: int, _: Path) -> Times:
    return in_python.time_all(timer, PROGRAMS / "workloads.so", workloads, percent)


def _warpgauge_verdicts(*arguments: str | Path) -> Verdicts:
    rows = json.loads(_output(WARPGAUGE, *arguments, "--format", "json"))["rows"]
    return {row["axes"]["workload"]: row["verdict"] for row in rows}


def _by_warpgauge(margin: str) -> Rule:
    return lambda old, new: _warpgauge_verdicts("compare", old.file, new.file, "--margin", margin)


def _by_nvbench(script: str) -> Rule:
    def rule(old: Reading, new: Reading) -> Verdicts:
        table = _output(sys.executable, "-m", f"cuda.bench.scripts.{script}", "--no-color", old.file, new.file)
        return dict(re.findall(r"^\| *(\w+_\d+) .* (\S{4}) *\|$", table, re.MULTILINE))

    return rule


def _by_threshold(statistic: str, threshold: float = 0.01) -> Rule:
    def verdict(change: float) -> str:
        return "SLOW" if change > threshold else "FAST" if change < -threshold else "SAME"

    return lambda old, new: {
        name: verdict(new.times[name][statistic] / times[statistic] - 1) for name, times in old.times.items()
    }


def ab(workloads: Sequence[str], percent: int) -> Verdicts:
    sides = {PROGRAMS / "old.sh": 0, PROGRAMS / "new.sh": percent}
    for script, planted in sides.items():
        script.write_text(f'#!/bin/sh\nPLANTED_PERCENT={planted} exec "$(dirname "$0")/under_warpgauge"\n')
        script.chmod(0o755)
    return _warpgauge_verdicts("ab", *sides, *_choice(workloads))


def _nvbench(name: str, options: str) -> Setting:
    rules = {
        "nvbench-compare-legacy": _by_nvbench("nvbench_compare"),
        "nvbench-compare-robust": _by_nvbench("nvbench_compare_robust"),
        "warpgauge compare --margin 1%": _by_warpgauge("1%"),
    }
    return Setting("NVBench", name, partial(_run_nvbench, options), rules)


def _warpgauge(name: str, options: str) -> Setting:
    rules = {"compare": _by_warpgauge("2%"), "compare --margin 1%": _by_warpgauge("1%")}
    return Setting("Warpgauge", name, partial(_run_warpgauge, options), rules)


RUN = _warpgauge("run", "")
QUICK_RUN = _warpgauge("quick run", "--precision 0.01 --min-rounds 3")
MEASURE = Setting(
    "Warpgauge", "measure()", partial(_run_in_python, in_python.measure), {"means 1% apart": _by_threshold("mean")}
)
NVBENCH_DEFAULT = _nvbench("default", "")
NVBENCH_QUICK = _nvbench("entropy without batches", "--stopping-criterion entropy --no-batch")
NVBENCH_BATCH = _nvbench("entropy", "--stopping-criterion entropy")
DO_BENCH = Setting(
    "Triton",
    "do_bench",
    partial(_run_in_python, in_python.do_bench),
    {"means 1% apart": _by_threshold("mean"), "medians 1% apart": _by_threshold("median")},
)
DO_BENCH_GRAPH = Setting("Triton", "do_bench_cudagraph", partial(_run_in_python, in_python.do_bench_cudagraph))
