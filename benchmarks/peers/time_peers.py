"""Runs the same kernels under Warpgauge, NVBench and Triton's do_bench, and writes what they read as CSV files.

It needs a GPU, the programs that build_peers.py makes, and the Python packages warpgauge, torch, triton and
cuda-bench[compare]. A wall time is that of a whole process, less the import of PyTorch.

A suite's runs alternate between an old side and a new one, on which two of the workloads do 2% more work. Each old run
is compared with each new one, so the comparisons share runs. The other workloads show the false alarms.
"""

import argparse
import csv
import importlib.metadata
import itertools
import statistics
import subprocess
import tempfile
import time
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import tools
from tools import Reading, Setting, Verdicts

PLANTED_PERCENT = 2
SPINS = {f"spin_{microseconds}": microseconds for microseconds in (2, 10, 100)}
PLANTED = ["planted_arithmetic_20000", f"planted_copy_{2**25}"]
SIZES = {kind: [2**17, 2**20, 2**23, 2**26] for kind in ("copy", "sum", "histogram")} | {
    "gemm": [512, 1024, 2048, 4096]
}
SUITE = [f"{kind}_{size}" for kind, sizes in SIZES.items() for size in sizes] + PLANTED
# By default NVBench wants 0.5 s of launches, so it takes longest over the shortest kernels. It gets a few long ones.
LONGEST = [f"copy_{2**26}", "gemm_4096", *PLANTED]

Row = dict[str, object]


class Tables:
    """CSV files that are whole after each row, so that a run which is cut short leaves what it measured."""

    def __init__(self, folder: Path) -> None:
        folder.mkdir(parents=True, exist_ok=True)
        self._folder = folder
        self._rows: dict[str, list[Row]] = {}

    def add(self, name: str, **row: object) -> None:
        rows = self._rows.setdefault(name, [])
        rows.append({column: round(value, 3) if isinstance(value, float) else value for column, value in row.items()})
        with (self._folder / f"{name}.csv").open("w", newline="") as file:
            writer = csv.DictWriter(file, list(row), lineterminator="\n")
            writer.writeheader()
            writer.writerows(rows)


def read(setting: Setting, workloads: Sequence[str], percent: int, scratch: Path) -> Reading:
    file = Path(tempfile.mkdtemp(dir=scratch)) / "results.json"
    start = time.perf_counter()
    times = setting.run(workloads, percent, file)
    seconds = time.perf_counter() - start
    print(f"{setting.tool} {setting.name}: {len(workloads)} workloads in {seconds:.2f} s", flush=True)
    return Reading(times, seconds, file)


def describe_machine(tables: Tables) -> None:
    query = ["nvidia-smi", "--id=0", "--query-gpu=name,driver_version", "--format=csv,noheader"]
    gpu, driver = subprocess.check_output(query, text=True).strip().split(", ")
    versions = {package: importlib.metadata.version(package) for package in ("cuda-bench", "triton", "torch")}
    tables.add("machine", date=time.strftime("%F"), gpu=gpu, driver=driver, **versions)


def accuracy(tables: Tables, scratch: Path) -> None:
    settings = [tools.RUN, tools.QUICK_RUN, tools.MEASURE, tools.NVBENCH_BATCH, tools.DO_BENCH, tools.DO_BENCH_GRAPH]
    for setting, spins in [*((each, list(SPINS)) for each in settings), (tools.NVBENCH_DEFAULT, ["spin_100"])]:
        for name, times in read(setting, spins, 0, scratch).times.items():
            for statistic, seconds in times.items():
                figures = {"true_us": SPINS[name], "read_us": 1e6 * seconds, "error_us": 1e6 * seconds - SPINS[name]}
                tables.add("accuracy", tool=setting.tool, setting=setting.name, statistic=statistic, **figures)


def add_spread(tables: Tables, label: Row, readings: Sequence[Reading]) -> None:
    for name, first in readings[0].times.items():
        for statistic in first if name not in PLANTED else ():
            times = [1e6 * reading.times[name][statistic] for reading in readings]
            mean, sd = statistics.fmean(times), statistics.stdev(times)
            figures = {"mean_us": mean, "sd_us": sd, "sd_percent": 100 * sd / mean}
            apart = 100 * (max(times) / min(times) - 1)
            tables.add("spread", **label, statistic=statistic, workload=name, **figures, apart_percent=apart)


def add_verdicts(tables: Tables, label: Row, rule: str, seconds: float, comparisons: Sequence[Verdicts]) -> None:
    if any(len(verdicts) != label["workloads"] for verdicts in comparisons):
        raise ValueError(f"{rule} left out a workload")
    unchanged = [[word for name, word in verdicts.items() if name not in PLANTED] for verdicts in comparisons]
    alarms = [words.count("SLOW") + words.count("FAST") for words in unchanged]
    rows = sum(map(len, unchanged))
    tables.add(
        "verdicts",
        **label,
        rule=rule,
        comparisons=len(comparisons),
        measuring_s_per_comparison=seconds,
        comparisons_with_false_alarm=sum(count > 0 for count in alarms),
        unchanged_rows=rows,
        false_alarm_rows=sum(alarms),
        undecided_rows=rows - sum(alarms) - sum(words.count("SAME") for words in unchanged),
        planted_rows=len(PLANTED) * len(comparisons),
        planted_found=sum(verdicts[name] == "SLOW" for verdicts in comparisons for name in PLANTED),
    )


def suite(tables: Tables, scratch: Path, settings: Sequence[Setting], workloads: Sequence[str], pairs: int) -> None:
    """The tools take turns, so that whatever drifts affects them alike."""
    turns = [[read(each, workloads, percent, scratch) for each in settings] for percent in [0, PLANTED_PERCENT] * pairs]
    for setting, readings in zip(settings, zip(*turns, strict=True), strict=False):
        label: Row = {"tool": setting.tool, "setting": setting.name, "workloads": len(workloads), "runs": len(readings)}
        walls = [reading.wall_seconds for reading in readings]
        tables.add("wall_time", **label, median_s=statistics.median(walls), longest_s=max(walls))
        add_spread(tables, label, readings)
        old, new = zip(*itertools.product(readings[0::2], readings[1::2]), strict=True)
        for name, rule in setting.rules.items():
            with ThreadPoolExecutor() as pool:
                add_verdicts(tables, label, name, 2 * statistics.median(walls), list(pool.map(rule, old, new)))


def interleaved(tables: Tables, tries: int) -> None:
    start = time.perf_counter()
    comparisons = [tools.ab(SUITE, PLANTED_PERCENT) for _ in range(tries)]
    label: Row = {"tool": "Warpgauge", "setting": "ab", "workloads": len(SUITE), "runs": tries}
    add_verdicts(tables, label, "ab", (time.perf_counter() - start) / tries, comparisons)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("-o", "--output", type=Path, default=Path("peers"), help="the folder for the CSV files")
    parser.add_argument("--pairs", type=int, default=3, help="old and new runs of the whole suite")
    parser.add_argument("--default-pairs", type=int, default=1, help="those of its longest cases, at NVBench's default")
    parser.add_argument("--ab", type=int, default=3, help="tries of `warpgauge ab`")
    arguments = parser.parse_args()
    tables = Tables(arguments.output)
    describe_machine(tables)
    with tempfile.TemporaryDirectory() as folder:
        accuracy(tables, Path(folder))
        quick = [tools.RUN, tools.QUICK_RUN, tools.MEASURE, tools.NVBENCH_QUICK, tools.DO_BENCH]
        suite(tables, Path(folder), quick, SUITE, arguments.pairs)
        suite(tables, Path(folder), [tools.RUN, tools.NVBENCH_DEFAULT], LONGEST, arguments.default_pairs)
    if arguments.ab > 0:
        interleaved(tables, arguments.ab)


if __name__ == "__main__":
    main()
