"""A benchmark program that speaks the workers' protocol and makes its times up, so that tests need no clock.

A test describes a benchmark as a Python expression of its axes, which gives a time in µs or a dict of the keys that
`case_of` reads.
"""

import json
import os
import socket
import sys
from pathlib import Path


def write(path, axes, model, **macros):
    """Writes the program, which logs each request to `requests.log` in the working folder."""
    path.write_text(
        f"#!{sys.executable} -S\nimport sys\nsys.path.insert(0, {str(Path(__file__).parent)!r})\n"
        f"import simulated_gpu\nsimulated_gpu.serve({axes!r}, {model!r}, {macros!r})\n"
    )
    path.chmod(0o755)
    return path


def requests(folder):
    return [json.loads(line) for line in (folder / "requests.log").read_text().splitlines()]


def case_of(request, made):
    made = made if isinstance(made, dict) else {"us": made}
    case = {"benchmark": "kernel", "variant": "ours", "axes": request["axes"], "unit": "s", "timer": "cupti"}
    if "status" in made:
        return {**case, "status": made["status"], "reason": made["reason"], "rounds": []}
    scale = 1e-6 * (1 + 0.001 * (request["round"] % 3 - 1))
    series = {"busy": {"mean": made["us"] * scale}, "span": {"mean": made.get("span", made["us"]) * scale}}
    kernel = {"name": "work", "grid": [8, 1, 1], "block": [32, 1, 1], "calls": 1, "time_s": made["us"] * scale}
    return {
        **case,
        "status": "ok",
        "mode": "burst",
        "cache": "cold",
        "check": made.get("check", "expected"),
        "rounds": [{**series, "gpu": {"throttle": made.get("throttle", []), "other_process_busy": False}}],
        "kernels": [{**kernel, **made.get("kernel", {})}],
    }


def serve(axes, model, macros):
    stream = socket.socket(fileno=int(os.environ["WARPGAUGE_WORKER_FD"])).makefile("rw")

    def send(**report):
        print(json.dumps({"protocol": 1, **report}), file=stream, flush=True)

    listed = [{"name": name, "kind": "integer", "values": list(map(str, values))} for name, values in axes.items()]
    send(catalog=[{"name": "kernel", "on_host": False, "axes": listed}])
    count = 0  # of earlier requests
    for line in stream:
        cases = []
        order = json.loads(line)
        if request := order.get("request"):
            with Path("requests.log").open("a") as log:
                print(json.dumps({**request, "macros": macros, "task": os.getppid()}), file=log)
            values = {name: int(value) for name, value in {**request["axes"], **macros}.items()}
            made = eval(model, {"os": os, "count": count, "device": order["device"], **values})
            count += 1
            cases = [] if request["profile"] else [case_of(request, made)]
        send(reply={"cases": cases, "device": {"name": "Simulated"}, "toolchain": {}, "notes": []})
