"""Sound and faulty host benchmarks, for the tests of Python scripts under `run`, `ab` and `gate`."""

import os
import time

import numpy as np

import warpgauge


@warpgauge.benchmark(on_host=True, dtype=[np.float16, np.int32], shape=[(4, 8)], factor=[2, 3], half=[0.5, 1])
def scale(c, dtype, shape, factor, half):
    x = c.input(np.empty(shape, dtype, order="F"), warpgauge.uniform(-9, 9))
    out = c.output(np.empty_like(x))
    c.items(factor * half)
    c.variant("multiply", lambda: np.multiply(x, factor, out=out))
    c.reference("add", lambda: np.copyto(out, sum([x] * factor)))


@warpgauge.benchmark(
    on_host=True, fault=["exception", "crash", "unwritten", "stale", "wrong", "skip", "gaps", "late", "expect_type"]
)
def faulty(c, fault):
    x = c.input(np.empty(100))
    out = c.output(np.empty(200)[::2] if fault == "gaps" else np.empty(100))
    c.expect(out, lambda: (2 * x).astype(np.float32 if fault == "expect_type" else np.float64))
    cache = []
    if fault == "skip":
        c.skip("not today")

    def bad():
        cache.append(2 * x)
        out[fault == "unwritten" :] = cache[0 if fault == "stale" else -1][fault == "unwritten" :] + (fault == "wrong")
        if fault == "exception":
            raise KeyError("plan")
        if fault == "crash":
            os.abort()
        if fault == "late":
            c.bytes(1)

    c.variant("bad", bad)


@warpgauge.benchmark(on_host=True)
def returns(c):
    x = c.input(np.empty((8, 8), np.float32))
    c.variant("right", lambda: (np.asfortranarray(x + x), x.max(keepdims=True)))
    c.variant("wrong", lambda: (x * 2.1, x.max(keepdims=True)))
    c.variant("misshapen", lambda: ((x + x).ravel(), x.max(keepdims=True)))
    c.variant("silent", lambda: None)
    c.reference("plain", lambda: (2 * x, x.max(keepdims=True)))


@warpgauge.benchmark("in place", on_host=True)
def stateful(c):
    values = c.inout(np.empty(4, np.int64), lambda array, seed: array.fill(seed))
    first = c.once(lambda: c.seed)
    c.expect(values, lambda: values + 1)
    c.variant("increment", lambda: np.add(values, 1 + first, out=values))


@warpgauge.benchmark(on_host=True)
def pause(c):
    c.variant("sleep", lambda: time.sleep(0.002))


if __name__ == "__main__":
    warpgauge.main()
