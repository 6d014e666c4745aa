"""`run` on a real GPU. The kernels here spin for a known time, so the bounds test attribution, not speed."""

import subprocess
import time

import pytest
from conftest import BUILD

pytestmark = pytest.mark.usefixtures("gpu")
PROGRAM = BUILD / "tests/programs/gpu_cases"


def measure(warpgauge, program, *options, rounds=2):
    done = warpgauge("run", program, "--format", "json", "--min-rounds", rounds, "--max-rounds", rounds, *options)
    return done.json()["cases"]


def test_each_fault_is_reported_with_its_cause_and_the_rest_goes_on(warpgauge):
    causes = {
        "failed_launch": "the launch failed",
        "exception": "the plan is missing",
        "crash": "crashed: Segmentation fault",
        "bad_address": "illegal memory access",
        "hang": "hung",
        "nothing": "ran nothing on the GPU",
        "wrong": "output 1 is wrong",
        "unwritten": "output 1 is unwritten in 3 of 256",
        "stale": "output 1 is stale",
        "writes_input": "it wrote to an input",
    }
    cases = measure(warpgauge, PROGRAM, "-b", "faulty", "--timeout", "2")
    assert len(cases) == 2 * len(causes)
    for case in cases:
        assert case["status"] == ("ok" if case["variant"] == "good" else "failed"), case["id"]
        assert case["variant"] == "good" or causes[case["axes"]["fault"]] in case["reason"]


def test_events_too_find_a_launcher_that_ran_nothing(warpgauge):
    cases = measure(warpgauge, PROGRAM, "-b", "faulty", "-a", "fault=nothing", "--timer", "events")
    assert {case["variant"]: case.get("reason") for case in cases} == {
        "bad": "the launcher ran nothing on the GPU",
        "good": None,
    }


@pytest.mark.parametrize("timer", ["cupti", "events"])
def test_every_kind_of_launcher_is_timed_in_full_and_its_reset_is_not(warpgauge, timer):
    cases = measure(warpgauge, PROGRAM, "-b", "launchers", "--timer", timer)
    assert len(cases) == 8
    for case in cases:
        assert case["timer"] == timer
        assert 200e-6 <= case["time_s"] < 245e-6, case["id"]
    untraced = [case["variant"] for case in cases if "includes untraced work" in case.get("notes", [])]
    assert untraced == (["launched_by_gpu"] if timer == "cupti" else [])


@pytest.mark.parametrize("cache", ["cold", "warm"])
def test_a_slow_host_adds_no_gap_to_a_launch(warpgauge, cache):
    (case,) = measure(warpgauge, PROGRAM, "-b", "slow_host", "--cache", cache)
    assert 10e-6 <= case["time_s"] <= case["span_s"] < 20e-6


def test_buffers_are_filled_and_checked_from_the_host(warpgauge):
    cases = measure(warpgauge, PROGRAM, "-b", "from_host", "--cache", "warm")
    assert [(case["status"], case["check"], case["cache"]) for case in cases] == 4 * [("ok", "expected", "warm")]
    (kernel,) = cases[0]["kernels"]
    assert (kernel["calls"], kernel["grid"], kernel["block"]) == (2, [1, 1, 1], [256, 1, 1])
    assert "scale<__half>" in kernel["name"]


def test_a_kernel_too_long_for_a_burst_is_sustained_and_labelled(warpgauge):
    (case,) = measure(warpgauge, PROGRAM, "-b", "long")
    assert (case["mode"], case["too_long_for_burst"]) == ("sustained", True)
    assert all(round["energy_j"] > 0 and round["clock_mhz"] > 100 for round in case["rounds"])


def test_a_broken_rule_makes_a_case_invalid_and_its_rounds_are_kept(warpgauge):
    (case,) = measure(warpgauge, BUILD / "bin/bench_spin", "-a", "us=2", "--valid-when", '{"min_clock_sm": 99999}')
    assert (case["status"], len(case["rounds"])) == ("invalid", 13)
    assert "below 99999" in case["reason"]


def test_another_busy_process_makes_a_case_invalid(warpgauge):
    with subprocess.Popen([PROGRAM, "-b", "long", "--min-rounds", "100"], stdout=subprocess.DEVNULL) as other:
        time.sleep(1)
        (case,) = measure(warpgauge, BUILD / "bin/bench_spin", "-a", "us=2", rounds=20)
        other.terminate()
    assert "another process was busy" in case["reason"]


def test_the_example_runs_beside_its_reference(warpgauge):
    assert [case["status"] for case in measure(warpgauge, BUILD / "bin/example_copy")] == 6 * ["ok"]
    assert warpgauge("doctor").code == 0
