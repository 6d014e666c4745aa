"""Benchmarks in a Python file, for `warpgauge run`, `ab` and `gate`."""

import numbers
import sys
from collections.abc import Callable, Iterable
from typing import Any, TypeVar

from warpgauge import _native
from warpgauge.case import Case

SetUp = TypeVar("SetUp", bound=Callable[..., None])

in_worker = False
"""Whether the driver started this process. Otherwise, defining a benchmark does nothing."""

_FRAMEWORKS = ("torch", "triton", "cupy", "jax")


def pow2(first: int, last: int, step: int = 1) -> list[int]:
    """The values 2**first, 2**(first + step), ... up to 2**last."""
    return [2**exponent for exponent in range(first, last + 1, step)]


def _label(value: Any) -> str:
    """A name that is the same in every process, and fit for the command line."""
    if isinstance(value, tuple):
        return "x".join(_label(part) for part in value)
    return str(getattr(value, "__name__", value)).removeprefix("torch.")


class _Axis:
    """Integers, floats and strings may be replaced with any others by `-a`; other values only chosen among."""

    def __init__(self, values: Iterable[Any]) -> None:
        given = [values] if isinstance(values, str) or not isinstance(values, Iterable) else list(values)
        self.choices = {_label(value): value for value in given}
        self.kind: Callable[[Any], Any] | None = None
        for kind, accepted in ((int, numbers.Integral), (float, numbers.Real), (str, str)):
            if all(isinstance(value, accepted) and not isinstance(value, bool) for value in given):
                self.kind = kind
                break
        self.values = [(self.kind or _label)(value) for value in given]

    def value(self, text: str) -> Any:
        return self.kind(text) if self.kind else self.choices[text]


def benchmark(name: str | None = None, /, *, on_host: bool = False, **axes: Iterable[Any]) -> Callable[[SetUp], SetUp]:
    """Makes `function(case, **axis_values)` the set-up of a benchmark, which has a case for each combination.

    Write `@benchmark()` for one without axes. It is named after the function unless `name` is given.
    """
    if name is not None and not isinstance(name, str):
        raise TypeError("write @benchmark() with its parentheses")
    parsed = {axis: _Axis(values) for axis, values in axes.items()}

    def define(function: SetUp) -> SetUp:
        def set_up(native: _native.Case) -> None:
            function(Case(native), **{axis: each.value(native.axis(axis)) for axis, each in parsed.items()})
            for framework in _FRAMEWORKS:
                if framework in sys.modules:
                    native.library(framework, str(getattr(sys.modules[framework], "__version__", "")))

        if in_worker:
            closed = [axis for axis, each in parsed.items() if each.kind is None]
            values = [(axis, each.values) for axis, each in parsed.items()]
            _native.define_benchmark(name or function.__name__, values, closed, on_host, set_up)
        return function

    return define


def main() -> None:
    """Lets `python bench.py OPTIONS` stand for `warpgauge run bench.py OPTIONS`."""
    if not in_worker:
        from warpgauge.__main__ import run_program

        run_program("run", *sys.argv)
