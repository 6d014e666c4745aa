"""A Triton kernel beside PyTorch. Run it with `warpgauge run triton_add.py`, or `python triton_add.py`."""

import torch
import triton
import triton.language as tl

import warpgauge


@triton.jit  # type: ignore[untyped-decorator]
def add_kernel(x: tl.tensor, y: tl.tensor, out: tl.tensor, n: tl.tensor, block: tl.constexpr) -> None:
    at = tl.program_id(0) * block + tl.arange(0, block)
    tl.store(out + at, tl.load(x + at, mask=at < n) + tl.load(y + at, mask=at < n), mask=at < n)


@warpgauge.benchmark(dtype=[torch.float16, torch.float32], n=warpgauge.pow2(16, 24, 8))
def add(c: warpgauge.Case, dtype: torch.dtype, n: int) -> None:
    x = c.input(torch.empty(n, dtype=dtype, device="cuda"))  # seeded random values
    y = c.input(torch.empty_like(x))
    out = c.output(torch.empty_like(x))  # poisoned, then checked against the reference's
    c.bytes(3 * x.nbytes)
    c.variant("triton", lambda: add_kernel[(triton.cdiv(n, 1024),)](x, y, out, n, block=1024))
    c.reference("torch", lambda: torch.add(x, y, out=out))


if __name__ == "__main__":
    warpgauge.main()
