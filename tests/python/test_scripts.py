"""Decorated benchmarks, through the same commands as C++ ones."""

import sys
from pathlib import Path

import pytest
from conftest import execute

pytest.importorskip("warpgauge._native")
SCRIPT = Path(__file__).parent / "numpy_cases.py"
QUICK = ["--min-rounds", "2", "--max-rounds", "2", "--format", "json"]


def cases_of(done):
    return {case["id"]: case for case in done.json()["cases"]}


def test_axes_of_any_values_reach_the_set_up_and_can_be_overridden(warpgauge):
    done = warpgauge("run", SCRIPT, "-b", "scale", "-a", "factor=4", "-a", "half=0.25", "-a", "dtype=int32", *QUICK)
    assert {id: (case["check"], case["work"]) for id, case in cases_of(done).items()} == {
        "scale/multiply[dtype=int32,shape=4x8,factor=4,half=0.25]": ("reference", {"items": 1}),
        "scale/add[dtype=int32,shape=4x8,factor=4,half=0.25]": ("written", {"items": 1}),
    }
    assert "Its types: float16, int32" in warpgauge("run", SCRIPT, "-a", "dtype=int8").err


def test_each_fault_is_reported_with_its_cause(warpgauge):
    causes = {
        "exception": "KeyError: 'plan' (numpy_cases.py:",
        "crash": "crashed: Aborted",
        "unwritten": "output 1 is unwritten in 1 of 100",
        "stale": "output 1 is stale",
        "wrong": "output 1 is wrong in 100 of 100",
        "skip": "not today",
        "gaps": "the array has gaps",
        "late": "only while its set-up runs",
        "expect_type": "differ from output 1 in type or size",
    }
    cases = warpgauge("run", SCRIPT, "-b", "faulty", *QUICK).json()["cases"]
    assert len(cases) == len(causes)
    for case in cases:
        assert case["status"] == ("skipped" if case["axes"]["fault"] == "skip" else "failed")
        assert causes[case["axes"]["fault"]] in case["reason"]


def test_what_a_variant_returns_is_held_to_what_the_reference_returns(warpgauge):
    cases = cases_of(warpgauge("run", SCRIPT, "-b", "returns", *QUICK))
    assert (cases["returns/right"]["status"], cases["returns/right"]["check"]) == ("ok", "reference")
    assert "its result is wrong in" in cases["returns/wrong"]["reason"]
    assert "returned the shape (64), and the reference (8, 8)" in cases["returns/misshapen"]["reason"]
    assert (cases["returns/silent"]["status"], cases["returns/silent"].get("check")) == ("ok", None)


def test_a_script_started_by_hand_drives_itself():
    done = execute(sys.executable, SCRIPT, "-b", "in place", *QUICK)
    assert cases_of(done)["in place/increment"]["check"] == "expected"


def test_a_script_that_cannot_be_loaded_shows_its_traceback(warpgauge, tmp_path):
    (tmp_path / "broken.py").write_text("import warpgauge\nimport no_such_module\n")
    done = warpgauge("run", "broken.py")
    assert done.code == 3
    assert "No module named 'no_such_module'" in done.err


def test_ab_and_gate_find_a_script_that_became_slower(warpgauge, tmp_path):
    script = tmp_path / "bench.py"
    script.write_text(SCRIPT.read_text())
    assert warpgauge("baseline", "record", "b.json", "bench.py", "-b", "pause").code == 0
    script.write_text(SCRIPT.read_text().replace("0.002", "0.02"))
    for done in [
        warpgauge("gate", "b.json", "--format", "json"),
        warpgauge("ab", SCRIPT, "bench.py", "-b", "pause", "--format", "json"),
    ]:
        assert (done.code, [row["verdict"] for row in done.json()["rows"]]) == (1, ["SLOW"])
