"""A benchmark program that reports the times of a plan, so that the tests of ab and gate need no GPU and no luck."""

import json
import os
import random
import sys
from pathlib import Path


def install(path, plan, device="H100"):
    """Makes `path` such a program. `plan` maps a benchmark to its microseconds, or to a dict of:

    us      a number, or a list: one for each process that measures it, the last one from then on
    noise   relative, of rounds
    hot     the rounds of each process that are throttled: a count
    end     "skipped" or "failed" in set-up
    drift   growth with each round of any program in the folder
    """
    path.parent.mkdir(exist_ok=True)
    path.write_text(
        f"#!{sys.executable} -S\nimport sys\nsys.path.insert(0, {str(Path(__file__).parent)!r})\n"
        f"import scripted_worker\nscripted_worker.serve({plan!r}, {device!r}, {str(path.parent / 'rounds.log')!r})\n"
    )
    path.chmod(0o755)
    (path.parent / "rounds.log").write_text("")
    return path


def rounds_in(folder):
    """(program, process, benchmark) for each round so far."""
    return [tuple(line.split()) for line in (folder / "rounds.log").read_text().splitlines()]


def answer(request, spec, log):
    name, me = request["benchmark"], str(os.getpid())
    with log.open("a") as file:
        file.write(f"{Path(sys.argv[0]).name} {me} {name}\n")
    case = {"benchmark": name, "axes": {}, "unit": "s", "timer": "cupti", "mode": request["mode"], "rounds": []}
    if "end" in spec:
        return {**case, "status": spec["end"], "reason": "as planned"}
    history = [process for _, process, benchmark in rounds_in(log.parent) if benchmark == name]
    times = spec["us"] if isinstance(spec["us"], list) else [spec["us"]]
    micros = times[min(list(dict.fromkeys(history)).index(me), len(times) - 1)]
    micros *= 1 + spec.get("drift", 0) * len(history)
    micros *= 1 + spec.get("noise", 0) * random.Random(len(history)).gauss(0, 1)
    hot = history.count(me) <= spec.get("hot", 0)
    state = {"throttle": ["SwPowerCap"] * hot, "other_process_busy": False}
    return {
        **case,
        "variant": "k",
        "status": "ok",
        "rounds": [{"busy": {"mean": micros * (1 + hot) / 1e6}, "gpu": state}],
    }


def serve(plan, device, log):
    socket = int(os.environ["WARPGAUGE_WORKER_FD"])

    def send(**report):
        os.write(socket, json.dumps({"protocol": 1, **report}).encode() + b"\n")

    send(catalog=[{"name": name, "on_host": False, "axes": []} for name in plan])
    for line in os.fdopen(socket):
        cases = []
        if request := json.loads(line).get("request"):
            spec = plan[request["benchmark"]]
            cases.append(answer(request, spec if isinstance(spec, dict) else {"us": spec}, Path(log)))
        send(reply={"cases": cases, "device": {"name": device}, "toolchain": {}, "notes": []})
