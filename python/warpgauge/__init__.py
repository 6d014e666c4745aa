"""Measures GPU kernels and judges the results. It works with any framework, and imports none."""

from warpgauge._native import Distribution, InputError, normal, uniform
from warpgauge._native import version as __version__
from warpgauge.benchmarks import benchmark, main, pow2
from warpgauge.case import Case
from warpgauge.errors import MeasurementError
from warpgauge.measuring import compare, do_bench, measure
from warpgauge.results import Comparison, Measurement, Results, load

__all__ = [
    "Case",
    "Comparison",
    "Distribution",
    "InputError",
    "Measurement",
    "MeasurementError",
    "Results",
    "__version__",
    "benchmark",
    "compare",
    "do_bench",
    "load",
    "main",
    "measure",
    "normal",
    "pow2",
    "uniform",
]
