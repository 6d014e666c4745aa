"""Writes results files with chosen times."""

import json

H100 = {"name": "H100", "card": "a", "peaks": [{"name": "memory", "per_second": 3e12, "source": "test"}]}


def case(benchmark, micros, axes=None, *, span=None, wobble=0.001, **more):
    """Six rounds around `micros`, each off by up to `wobble`."""
    rounds = []
    for step in (-1, 1, -0.5, 0.5, 0, 0):
        scale = (1 + step * wobble) * 1e-6
        rounds.append({"busy": {"mean": micros * scale}, "span": {"mean": (span or micros) * scale}})
    fields = {"status": "ok", "unit": "s", "timer": "cupti", "mode": "burst", "cache": "cold", "rounds": rounds}
    return {"benchmark": benchmark, "axes": axes or {}, **fields, **more}


def write(path, cases, device=H100, **more):
    path.parent.mkdir(exist_ok=True)
    run = {"format": "warpgauge-results", "version": 1, "tool": "warpgauge", "devices": [device], "cases": cases}
    path.write_text(json.dumps({**run, **more}))
    return path


def verdicts(done):
    return {row["id"]: row["verdict"] for row in done.json()["rows"]}
