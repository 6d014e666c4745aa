"""What the measuring calls return. Times are seconds, and changes are fractions: +0.05 is 5% slower."""

import json
import os
from collections.abc import Sequence
from typing import Any

from warpgauge import _native


class Results:
    """The cases of one run."""

    def __init__(self, run: _native.Run) -> None:
        self._run = run

    def records(self) -> list[dict[str, Any]]:
        """A flat dict for each case, with a key for each axis: `pandas.DataFrame(results.records())`."""
        return self._run.records()

    def to_dict(self) -> dict[str, Any]:
        """Everything, as in the results file."""
        whole: dict[str, Any] = json.loads(self._run.to_json())
        return whole

    def save(self, path: str | os.PathLike[str]) -> None:
        """Writes a results file, which every `warpgauge` command reads."""
        self._run.save(os.fspath(path))

    def details(self) -> str:
        """The table, with each case's kernels, rounds, ramp and clock."""
        return self._run.page(False, True)

    def __repr__(self) -> str:
        return self._run.page(False, False).rstrip()

    def _repr_markdown_(self) -> str:
        return self._run.page(True, False)


class Measurement(Results):
    """One function's result."""

    def __init__(self, run: _native.Run) -> None:
        super().__init__(run)
        (record,) = run.records()
        self.time: float = record["time_s"]
        """The mean time for which the GPU is busy in one call."""
        self.span: float | None = record["span_s"]
        """From the first kernel's start to the last one's end."""
        self.noise: float | None = record["noise"]
        """The relative standard deviation of single calls."""

    @property
    def samples(self) -> list[float]:
        """The time of each call."""
        return self._run.samples(True)

    @property
    def kernels(self) -> list[dict[str, Any]]:
        """Each kernel, memset and copy of a call: its name, launch shape, `calls` and `time_s`."""
        found: list[dict[str, Any]] = self.to_dict()["cases"][0].get("kernels", [])
        return found

    def _repr_markdown_(self) -> str:
        return self._run.page(True, True)


class Comparison:
    """A new function's time against an old one's."""

    def __init__(self, comparison: _native.Comparison) -> None:
        self._comparison = comparison
        (row,) = self.records()
        self.verdict: str = row["verdict"]
        """FAST, SLOW, SAME or UNSURE."""
        self.change: float = row["change"]
        self.low: float = row["low"]
        self.high: float = row["high"]
        """`low` and `high` bound the change's 95% interval."""

    @property
    def speedup(self) -> float:
        """The old time over the new."""
        return 1 / (1 + self.change)

    def records(self) -> list[dict[str, Any]]:
        """The row that `warpgauge compare --format json` would print."""
        rows: list[dict[str, Any]] = json.loads(self._comparison.to_json())["rows"]
        return rows

    def __repr__(self) -> str:
        return self._comparison.page(False, True).rstrip()

    def _repr_markdown_(self) -> str:
        return self._comparison.page(True, True)


def load(path: str | os.PathLike[str], *, unit: str = "", axes: Sequence[str] = ()) -> Results:
    """Reads a results file, ours or another tool's. `unit` and `axes` are for tables that do not state them."""
    return Results(_native.load(os.fspath(path), unit, list(axes)))
