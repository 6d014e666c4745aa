"""Why a row changed, in compare, ab and gate, and `ab --changed-only`."""

import pytest
import simulated_gpu
from conftest import BUILD
from made_results import case, write

SHAPE = {"grid": [128, 1, 1], "block": [256, 1, 1], "registers": 128, "calls": 1, "time_s": 1e-4}
BARE = {"name": "void lib::(anonymous namespace)::scan<int, Tuning<4> >(int*)", **SHAPE}
KERNEL = {**BARE, "code": "a", "arguments": "x", "instructions": 500}
OTHER = {**KERNEL, "name": "reduce(int*)", "code": "r"}
MEMSET = {"name": "memset", "arguments": "4", "calls": 1, "time_s": 1e-6}
SPILLING = {**KERNEL, "code": "b", "registers": 168, "spill_bytes": 96, "stack_bytes": 96}


def side(path, micros, kernels, clock=2000, cuda="13.0"):
    measured = case("scan", micros, kernels=kernels)
    for each in measured["rounds"]:
        each["clock_mhz"] = clock
    return write(path, [measured], toolchain={"CUDA": cuda})


def explanation(done):
    (row,) = done.json()["rows"]
    return row["explanation"]


@pytest.mark.parametrize(
    ("old", "new", "expected"),
    [
        ([KERNEL], [SPILLING], "spills 0 → 96 bytes, registers 128 → 168"),
        ([KERNEL], [{**KERNEL, "code": "b"}], "other instructions, same resources"),
        ([KERNEL], [{**KERNEL, "grid": [64, 2, 1]}], "same code, other launch shape: grid 128 → 64x2"),
        ([KERNEL], [{**KERNEL, "arguments": "y"}], "same code and launch shape, other arguments"),
        ([KERNEL], [{**KERNEL, "name": "renamed"}], "same code and launch"),
        ([KERNEL], [{**KERNEL, "arguments": ""}], "same code and launch shape"),
        ([BARE], [KERNEL], "same launch shape and registers"),
        ([KERNEL], [MEMSET, KERNEL], "also runs memset"),
        ([KERNEL], [OTHER], "runs reduce in place of scan"),
        ([KERNEL, OTHER], [OTHER, KERNEL], "same code and launch"),
        (
            [OTHER, KERNEL],
            [{**OTHER, "code": "s"}, {**SPILLING, "time_s": 2e-4}],
            "scan: spills 0 → 96 bytes, registers 128 → 168; 2 of 2 kernels differ",
        ),
        ([], [KERNEL], ""),
    ],
)
def test_a_slow_row_says_what_differs_and_claims_only_what_is_known(warpgauge, tmp_path, old, new, expected):
    files = side(tmp_path / "old.json", 100, old), side(tmp_path / "new.json", 120, new)
    assert explanation(warpgauge("compare", *files, "--format", "json")) == expected


def test_with_the_same_code_the_toolkit_and_the_clock_are_named(warpgauge, tmp_path):
    files = side(tmp_path / "old.json", 100, [KERNEL]), side(tmp_path / "new.json", 120, [KERNEL], 1920, "13.1")
    assert "same code and launch; CUDA differs; clock 4% lower" in warpgauge("compare", *files).out


def test_an_unchanged_row_needs_no_explanation(warpgauge, tmp_path):
    files = side(tmp_path / "old.json", 100, [KERNEL]), side(tmp_path / "new.json", 100, [SPILLING])
    assert explanation(warpgauge("compare", *files, "--format", "json")) == ""


def test_baselines_keep_what_the_gate_needs_to_explain(warpgauge, tmp_path):
    recorded = warpgauge("baseline", "record", "base.json", "--results", side(tmp_path / "old.json", 100, [KERNEL]))
    assert recorded.code == 0, recorded.err
    done = warpgauge(
        "gate", "base.json", "--results", side(tmp_path / "new.json", 120, [SPILLING], 1800), "--format", "json"
    )
    assert explanation(done) == "spills 0 → 96 bytes, registers 128 → 168; clock 10% lower"


def test_changed_only_lists_identical_cases_and_measures_the_rest(warpgauge, tmp_path):
    """The four cases: identical, other code, other arguments, and arguments unknown."""
    old = "{'us': 100, 'kernel': {'code': 'a', 'arguments': '' if n == 3 else 'x'}}"
    new = "{'us': 120, 'kernel': {'code': 'abaa'[n], 'arguments': ['x', 'x', 'y', ''][n]}}"
    programs = [
        simulated_gpu.write(tmp_path / name, {"n": range(4)}, model) for name, model in [("a", old), ("b", new)]
    ]
    rows = warpgauge("ab", *programs, "--changed-only", "--format", "json").json()["rows"]
    assert [row["verdict"] for row in rows] == ["SKIPPED", "SLOW", "SLOW", "SLOW"]
    assert rows[0]["reason"] == "not measured: same code and launch"
    assert rows[1]["explanation"] == "other instructions, same resources"
    assert [each["axes"]["n"] for each in simulated_gpu.requests(tmp_path)].count("0") == 2


def test_changed_only_does_not_skip_a_case_that_has_begun_to_fail(warpgauge, tmp_path):
    old = simulated_gpu.write(tmp_path / "a", {}, "{'us': 100, 'kernel': {'code': 'a', 'arguments': 'x'}}")
    new = simulated_gpu.write(tmp_path / "b", {}, "{'status': 'failed', 'reason': 'wrong'}")
    assert warpgauge("ab", old, new, "--changed-only").code == 1


@pytest.mark.usefixtures("gpu")
def test_on_a_gpu_changed_only_finds_one_program_identical_to_itself(warpgauge):
    program = BUILD / "tests/programs/tunable"
    done = warpgauge("ab", program, program, "--changed-only", "--format", "json")
    assert (done.code, {row["verdict"] for row in done.json()["rows"]}) == (2, {"SKIPPED"})
