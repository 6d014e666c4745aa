"""The `warpgauge` command: the native program, told which Python runs benchmark scripts."""

import os
import sys
from pathlib import Path
from typing import NoReturn


def run_program(*arguments: str) -> NoReturn:
    program = Path(__file__).parent / "bin" / "warpgauge"
    sys.stdout.flush()
    os.execve(program, ["warpgauge", *arguments], {"WARPGAUGE_PYTHON": sys.executable, **os.environ})


def main() -> NoReturn:
    run_program(*sys.argv[1:])


if __name__ == "__main__":
    main()
