"""`python -m warpgauge._worker SCRIPT [ARG...]`: how the driver starts a script of benchmarks."""

import io
import runpy
import sys
from pathlib import Path

from warpgauge import _native, benchmarks

if __name__ == "__main__":
    del sys.argv[0]
    sys.path[0] = str(Path(sys.argv[0]).parent)
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(line_buffering=True)  # what was printed before a crash helps to explain it
    benchmarks.in_worker = True
    script = runpy.run_path(sys.argv[0], run_name="__warpgauge__")
    _native.serve()
