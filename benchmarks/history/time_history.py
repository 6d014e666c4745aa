"""Usage: time_history.py [WARPGAUGE]

Times the history commands on 1,000 runs of 1,000 cases: the figures in docs/history.md. A third of the cases have
autocorrelated noise, a third have spikes, and every tenth has a step.
"""

import json
import random
import subprocess
import sys
import tempfile
import time
from pathlib import Path

RUNS = CASES = 1000


def write_runs(folder: Path) -> list[Path]:
    draw = random.Random(1)
    step_at = [draw.randrange(50, RUNS - 50) if case % 10 == 0 else RUNS for case in range(CASES)]
    noise = [0.0] * CASES
    files = []
    for run in range(RUNS + 1):
        cases = []
        for case in range(CASES):
            noise[case] = 0.5 * noise[case] + draw.gauss(0, 0.00866) if case % 3 == 0 else draw.gauss(0, 0.01)
            spike = 0.1 if case % 3 == 1 and draw.random() < 0.02 else 0
            mean = 1e-6 * (case + 5) * (1 + noise[case] + spike + (0.04 if step_at[case] < run else 0))
            name = {"benchmark": f"kernel{case // 50}", "axes": {"n": str(case % 50)}}
            cases.append({**name, "status": "ok", "unit": "s", "timer": "cupti", "rounds": [{"busy": {"mean": mean}}]})
        date = time.strftime("%Y-%m-%dT%H:%M:%SZ", time.gmtime(1.7e9 + 86400 * run))
        files.append(folder / f"{run}.json")
        head = {"format": "warpgauge-results", "version": 1, "tool": "warpgauge", "date": date}
        files[-1].write_text(json.dumps({**head, "cases": cases}))
    return files


def main(program: str = "build/bin/warpgauge") -> None:
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)

        def timed(title: str, *arguments: str | Path, repeats: int = 3) -> str:
            seconds = []
            for _ in range(repeats):
                start = time.perf_counter()
                output = subprocess.check_output([Path(program).absolute(), *arguments], cwd=folder, text=True)
                seconds.append(time.perf_counter() - start)
            print(f"{title:<28}{sorted(seconds)[repeats // 2]:7.2f} s")
            return output

        *files, last = write_runs(folder)
        timed("history add, all at once", "history", "add", *files, repeats=1)
        found = json.loads(timed("history changes", "history", "changes", "--format", "json"))
        timed("history show", "history", "show")
        timed("history add, one more", "history", "add", last, repeats=1)
        true = sum(int(row["axes"]["n"]) % 10 == 0 for row in found["rows"])
        print(f"{true} steps in the {CASES // 10} cases that have one, {len(found['rows']) - true} in the others")
        print(f"{(folder / 'warpgauge.db').stat().st_size / 1e6:.0f} MB")


if __name__ == "__main__":
    main(*sys.argv[1:])
