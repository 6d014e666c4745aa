"""A fused CuPy kernel beside plain array expressions. Run it with `warpgauge run cupy_fusion.py`."""

import cupy

import warpgauge

squared_difference = cupy.ElementwiseKernel("T x, T y", "T z", "z = (x - y) * (x - y)", "squared_difference")


@warpgauge.benchmark(n=[1_000_000, 10_000_000])
def distance(c: warpgauge.Case, n: int) -> None:
    x, y = (c.input(cupy.empty(n, cupy.float32)) for _ in range(2))
    c.bytes(3 * x.nbytes)
    c.variant("fused", lambda: squared_difference(x, y))  # what it returns must match what the reference returns
    c.reference("plain", lambda: (x - y) * (x - y))
