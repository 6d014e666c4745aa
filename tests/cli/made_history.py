"""Writes the runs of a history with chosen times."""

import random
from datetime import UTC, datetime, timedelta

from made_results import case, write


def date(index):
    return (datetime(2026, 1, 1, tzinfo=UTC) + timedelta(days=index)).strftime("%Y-%m-%dT%H:%M:%SZ")


def write_runs(folder, times, noise=0.002, driver=lambda index: "570.1", commit=lambda index: f"c{index:03}"):
    """`times` gives each benchmark's microseconds in each run."""
    draw = random.Random(1)
    files = []
    for index, row in enumerate(zip(*times.values(), strict=True)):
        cases = [case(name, micros * draw.gauss(1, noise)) for name, micros in zip(times, row, strict=True)]
        about = {"commit": commit(index), "date": date(index), "toolchain": {"driver": driver(index)}}
        files.append(write(folder / f"run{index:03}.json", cases, **about))
    return files
