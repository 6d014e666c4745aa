"""Usage: time_sass.py [LIBRARY]

Sets `sass` beside `cuobjdump -sass` on LIBRARY, or on a library of 1,000 kernels that it builds. It needs
nvcc, cuobjdump and nvdisasm, and no GPU. WARPGAUGE_BUILD names another build folder than build/.
"""

import os
import resource
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

BUILD = Path(os.environ.get("WARPGAUGE_BUILD", Path(__file__).resolve().parents[2] / "build"))
REPEATS = 5
KERNELS = 1000
SOURCE = """
template <int Id>
__global__ void blend(const float* in, float* out, int n) {
  constexpr int Items = 4 + Id % 9 + (CHANGED);
  float held[Items];
  for (int i = 0; i < Items; ++i) held[i] = in[(i * 256 + threadIdx.x) % n];
  __syncthreads();
  for (int i = 0; i < Items; ++i) out[i * 256 + threadIdx.x] = Id * held[i] + __expf(held[Items - 1 - i]);
}
"""


def build(library: Path, changed: str) -> Path:
    """All the kernels lie in one cubin, which leaves nothing to disassemble in parallel."""
    source = library.with_suffix(".cu")
    uses = [f"template __global__ void blend<{n}>(const float*, float*, int);" for n in range(KERNELS)]
    source.write_text(SOURCE.replace("CHANGED", changed) + "\n".join(uses))
    subprocess.run(
        ["nvcc", "-shared", "-Xcompiler=-fPIC", "-gencode=arch=compute_90,code=sm_90", source, "-o", library],
        check=True,
    )
    return library


def cost(*commands: list[str | Path]) -> tuple[float, float]:
    """Seconds on the clock, and of processor time with all child processes."""
    start, used = time.perf_counter(), sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2])
    for command in commands:
        subprocess.run(command, stdout=subprocess.DEVNULL, check=True)
    return time.perf_counter() - start, sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2]) - used


def compare(what: str, *files: Path) -> None:
    dumps: list[list[str | Path]] = [["cuobjdump", "-sass", file] for file in files]
    pairs = [(cost([BUILD / "bin/warpgauge", "sass", *files]), cost(*dumps)) for _ in range(REPEATS)]
    for index, clock in enumerate(["wall", "processor"]):
        ours, theirs = (statistics.median(each[index] for each in side) for side in zip(*pairs, strict=True))
        print(f"{what:28} {clock:9} sass {ours:6.2f} s, cuobjdump {theirs:6.2f} s: {ours / theirs:.2f}x", flush=True)


if __name__ == "__main__":
    if len(sys.argv) > 1:
        compare("listing", Path(sys.argv[1]))
        sys.exit()
    with tempfile.TemporaryDirectory() as folder:
        old = build(Path(folder) / "old.so", "false")
        compare(f"listing {KERNELS} kernels", old)
        compare("comparing, 1% changed", old, build(Path(folder) / "few.so", "Id % 100 == 0"))
        compare("comparing, all changed", old, build(Path(folder) / "all.so", "true"))
