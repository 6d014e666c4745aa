"""The samples in tests/import/samples, which were written for these tests, and what each must read as."""

from pathlib import Path

import pytest

SAMPLES = Path(__file__).parent.parent / "import/samples"

K = "k<1, 2>(int)"
EXPECTED = {
    "nvbench.json": {"copy[n=65536,p=0.201]": 2e-5, "host": 0.5, "threw": "failed", "unfit": "skipped"},
    "nvbench.csv": {"copy[n=65536]": 2.5e-5, "copy[n=131072]": "skipped", "fill[T=I8]": 3.5e-5},
    "compare.md": {
        "copy/ref[T{ct}=I8,n=65536]": 11.636e-6,
        "copy/cmp[T{ct}=I8,n=65536]": 1.2e-3,
        "fill/ref[n=8]": 2.5e-6,
        "fill/cmp[n=8]": 1.25e-3,
    },
    "google.json": {
        "old[arg0=8]": 2e-6,
        "running_mean": 7,
        "Fix<a/b>/x[k=4,timer=real]": 4e-3,
        "bad": "failed",
        "left": "skipped",
    },
    "google.csv": {"copy[arg0=8]": 12.5e-9, "bad": "failed"},
    "pytest.json": {"a.py::test_a[impl=x,n=2]": 0.002, "b.py::test_a[param=f0]": 0.25},
    "timing.json": {"mm[launch_grid=1,compiled_lnc=2]": 101e-6, "mm[launch_grid=2,compiled_lnc=2]": 50e-6},
    "baselines.json": {"ref/gemm.cu[config=64_64]": 6e-4, "Attention/cuDNN": "skipped"},
    "ncu-long.csv": {
        f"{K}[grid=8x1x1,block=256x1x1]": 2e-6,
        f"{K}[grid=16x1x1,block=256x1x1]": 1.2345,
        "untimed[grid=1x1x1,block=32x1x1]": "skipped",
    },
    "ncu-raw.csv": {"k[grid=1024,block=256]": 4e-6},
    "ncu-summary.csv": {"k[grid=8x1x1,block=256x1x1]": 2.25e-6},
    "nsys-summary.csv": {f"{K}[grid=8x1x1,block=256x1x1]": 1500.5e-9, f"{K}[grid=16x1x1,block=256x1x1]": 4e-6},
    "nsys-trace.csv": {
        "[CUDA memset][bytes (mb)=0.004,Device=0]": 9e-6,
        f"{K}[grid=8x1x1,block=256x1x1,Device=0]": 1.5e-6,
        f"{K}[grid=8x1x1,block=256x1x1,Device=1]": 5e-6,
    },
    "cutlass.csv": {
        "sgemm[m=1024,A=f16:row]": 125e-6,
        "sgemm/cuBLAS[m=1024,A=f16:row]": 62.5e-6,
        "sgemm[m=2048,A=f16:row]": "failed",
        "sgemm[m=4096,A=f16:row]": "skipped",
        "sgemm[m=8192,A=f16:row]": "failed",
        "edited[m=1024,A=f16:row,tiling=128 2]": 250e-6,
        "edited[m=1024,A=f16:row,tiling=128 3]": 750e-6,
    },
    "triton.csv": {
        "table/Triton[N=1024]": 4.108e-6,
        "table/cuBLAS[N=1024]": 4.317e-6,
        "table/Triton[N=2048]": 8.61e-6,
        "table/cuBLAS[N=2048]": "skipped",
    },
    "table.csv": {"sum[bins=2048,entropy=0.25]": 1235.5e-6, "scan[bins=32,entropy=0.5]": 7.25e-6},
    "vega.json": {"table/a[mn=8,m=2]": 2.5e-6, "table/a[mn=8,m=4]": 3.5e-6, "table/b[mn=8,m=2]": 7.5e-6},
}


def sample(name):
    return (SAMPLES / name).read_text()


class Shower:
    """Calls `show` on text or bytes, under a name that says nothing of the format."""

    def __init__(self, warpgauge, folder):
        self.warpgauge, self.file = warpgauge, folder / "input"

    def __call__(self, content, *options):
        self.file.write_bytes(content if isinstance(content, bytes) else content.encode())
        return self.warpgauge("show", "input", "--format", "json", *options, errors="replace")

    def cases(self, content, *options):
        outcome = self(content, *options)
        assert outcome.code == 0, outcome.err
        return {case["id"]: case for case in outcome.json()["cases"]}

    def times(self, content, *options):
        """Each case's seconds to 12 digits, or its status if it is not ok."""
        cases = self.cases(content, *options)
        return {key: float(f"{c['time_s']:.12g}") if c["status"] == "ok" else c["status"] for key, c in cases.items()}

    def refusal(self, content, *options):
        outcome = self(content, *options)
        assert (outcome.code, outcome.out) == (3, "")
        assert outcome.err.startswith("warpgauge: input: ")
        return outcome.err


@pytest.fixture
def show(warpgauge, tmp_path):
    return Shower(warpgauge, tmp_path)
