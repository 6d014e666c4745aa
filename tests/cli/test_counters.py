"""What results say of each kernel: its code, its arguments and, with --counters, Nsight Compute's metrics."""

import os
import shutil
import sys

import pytest
import simulated_gpu
from conftest import BUILD

TUNABLE = BUILD / "tests/programs/tunable"
STALL = "smsp__average_warps_issue_stalled_{}_per_issue_active.ratio"
TITLES = [
    *("ID", "Process ID", "Kernel Name", "Block Size", "Grid Size", "gpu__time_duration.sum"),
    "gpu__dram_throughput.avg.pct_of_peak_sustained_elapsed",
    *(STALL.format(reason) for reason in ("wait", "long_scoreboard", "selected")),
]


def csv(*launches):
    rows = [TITLES, ["", "", "", "", "", "ns", "%", "inst", "inst", "inst"]]
    rows += [[n, 7, name, "(32, 1, 1)", "(8, 1, 1)", "2,000", dram, 1, 6, 1] for n, (name, dram) in enumerate(launches)]
    return "==PROF== Connected\n" + "".join(",".join(f'"{cell}"' for cell in row) + "\n" for row in rows)


@pytest.fixture
def run_with_log(warpgauge, tmp_path):
    """Runs two cases with a stand-in for ncu, which writes the given log and notes its own options."""

    def call(log, *options):
        ncu = tmp_path / "ncu"
        ncu.write_text(
            f"#!{sys.executable} -S\nimport os, sys\nif '--version' in sys.argv: sys.exit()\n"
            "open('options', 'w').write(' '.join(sys.argv))\n"
            f"open(next(word[11:] for word in sys.argv if word.startswith('--log-file=')), 'w').write({log!r})\n"
            "os.execv(sys.argv[-1], sys.argv[-1:])\n"
        )
        ncu.chmod(0o755)
        program = simulated_gpu.write(tmp_path / "bench", {"n": [1, 2]}, "10 * n")
        return warpgauge("run", program, "--counters", *options, env={**os.environ, "PATH": str(tmp_path)})

    return call


def counters(kernel):
    return {each["name"]: each["value"] for each in kernel.get("counters", [])}


def test_each_case_gets_the_counters_of_its_own_launch_and_keeps_its_time(run_with_log, tmp_path):
    log = csv(("library_set_up", 1), ("work", 40), ("work", 80))
    first, second = run_with_log(log, "--format", "json").json()["cases"]
    assert counters(first["kernels"][0]) == {"DRAM": 40, "stall long_scoreboard": 75, "stall wait": 12.5}
    assert counters(second["kernels"][0])["DRAM"] == 80
    assert second["time_s"] == pytest.approx(20e-6)
    assert "--clock-control=none" in (tmp_path / "options").read_text()
    assert "counters: DRAM 80%, stall long_scoreboard 75%" in run_with_log(log).out


def test_a_refusal_by_the_profiler_is_quoted_and_the_times_are_kept(run_with_log):
    run = run_with_log("==ERROR== ERR_NVGPUCTRPERM - no permission\n", "--format", "json").json()
    assert "Counters are missing: ERR_NVGPUCTRPERM - no permission" in run["notes"]
    assert [case["status"] for case in run["cases"]] == ["ok", "ok"]


def test_a_missing_profiler_is_reported_before_anything_is_measured(warpgauge, tmp_path):
    program = simulated_gpu.write(tmp_path / "bench", {}, "10")
    done = warpgauge("run", program, "--counters", env={"PATH": str(tmp_path)})
    assert (done.code, "needs ncu on PATH" in done.err, (tmp_path / "requests.log").exists()) == (3, True, False)


def kernels_by_case(warpgauge, *options):
    cases = warpgauge("run", TUNABLE, "--format", "json", "--min-rounds", 2, "--max-rounds", 2, *options).json()[
        "cases"
    ]
    return {tuple(case["axes"].values()): case["kernels"] for case in cases}


@pytest.mark.usefixtures("gpu")
def test_a_launched_kernel_has_the_hash_and_resources_that_its_file_shows(warpgauge):
    _, launched, _ = kernels_by_case(warpgauge, "-a", "us=10", "-a", "unused=0")["10", "0"]
    in_file = warpgauge("sass", TUNABLE, "-k", "reverse", "--format", "json").json()["kernels"]
    keys = ("code", "instructions", "spill_bytes", "stack_bytes", "registers")
    assert [launched[key] for key in keys] in [[each[key] for key in keys] for each in in_file]
    assert launched["spill_bytes"] > 0


@pytest.mark.usefixtures("gpu")
def test_the_hash_of_arguments_follows_their_values_and_not_their_addresses(warpgauge):
    arguments = [
        {axes: [kernel["arguments"] for kernel in kernels] for axes, kernels in kernels_by_case(warpgauge).items()}
        for _ in range(2)
    ]
    assert arguments[0] == arguments[1]
    short, unused, long = (arguments[0][axes] for axes in [("10", "0"), ("10", "1"), ("20", "0")])
    assert (short, short[:2]) == (unused, long[:2])
    assert short[2] != long[2]


@pytest.mark.usefixtures("gpu")
@pytest.mark.skipif(not shutil.which("ncu"), reason="it needs Nsight Compute")
def test_nsight_compute_gives_each_kernel_its_counters(warpgauge):
    memset, *kernels = kernels_by_case(warpgauge, "--counters", "-a", "us=10", "-a", "unused=0")["10", "0"]
    assert not counters(memset)
    for kernel in kernels:
        assert list(counters(kernel))[:5] == ["SM", "tensor", "DRAM", "L2", "occupancy"]
        assert len(counters(kernel)) == 8
