"""baselines.json with programs that only print their results."""

import json

import pytest
from made_results import verdicts

CASE = "src/gemm.cu[config=64_32]"


class Project:
    def __init__(self, warpgauge, folder):
        self.warpgauge, self.folder, self.file = warpgauge, folder, folder / "baselines.json"
        (folder / "src").mkdir()
        self.expects()

    def expects(self, **config):
        configs = {
            "comment": "no config",
            "64_32": {"ms": 1.5, "gflops": 1000, "match": "gemm", "note": "µ ³", **config},
        }
        content = {"recorded_date": "2020-01-01", "extra": [1.50, None, True], "default_valid_when": {"comment": "x"}}
        self.file.write_text(json.dumps({**content, "kernels": {"src/gemm.cu": configs}}))

    def prints(self, *throughputs, name="bench_gemm", end=""):
        """One throughput for each run, and the last one from then on."""
        (self.folder / "src/figures").write_text("".join(f"{each}\n" for each in throughputs))
        (self.folder / "src/calls").write_text("")
        program = self.folder / "src" / name
        program.write_text(
            '#!/bin/sh\necho "$# $*" >>calls\nx=$(head -n "$(wc -l <calls)" figures | tail -n 1)\n'
            f'echo "gemm_big 9 ms 9 GFLOPS"\necho "gemm 2.5 ms $x GFLOPS" >&2\n{end}\n'
        )
        program.chmod(0o755)

    def calls(self):
        return (self.folder / "src/calls").read_text().splitlines()

    def gate(self, *options):
        return self.warpgauge("gate", "baselines.json", "--format", "json", *options)


@pytest.fixture
def project(warpgauge, tmp_path):
    return Project(warpgauge, tmp_path)


@pytest.mark.parametrize("name", ["bench", "bench_gemm", "gemm"])
def test_the_program_is_found_beside_the_source_and_run_five_times_in_its_folder(project, name):
    project.prints(10, 5000, 950, 960, 940, name=name)
    done = project.gate()
    assert (done.code, done.json()["rows"][0]["new"], project.calls()) == (0, 950, ["2 64 32"] * 5)


@pytest.mark.parametrize(
    ("throughput", "config", "options", "verdict"),
    [
        (900, {}, [], "SAME"),
        (899, {}, [], "SLOW"),
        (1101, {}, [], "FAST"),
        (940, {}, ["--tolerance", "0.05"], "SLOW"),
        (710, {"tolerance": 0.3}, ["--tolerance", "0.05"], "SAME"),
    ],
)
def test_the_throughput_is_held_to_the_tolerance(project, throughput, config, options, verdict):
    project.expects(**config)
    project.prints(throughput)
    done = project.gate(*options)
    assert (done.code, verdicts(done)) == (int(verdict == "SLOW"), {CASE: verdict})


def test_a_suspected_regression_is_measured_again(project):
    project.prints(*[500] * 5, 1000)
    assert (project.gate().code, len(project.calls())) == (0, 10)


@pytest.mark.parametrize(
    ("config", "end", "reason"),
    [
        ({"match": "conv"}, "", "no line has 'conv'"),
        ({}, "echo 'check: FAIL'", "own check failed"),
        ({}, "echo 'no device'; exit 4", "exited with code 4: no device"),
        ({"exe": "src/unbuilt"}, "", "there is no src/unbuilt"),
    ],
)
def test_a_program_without_a_sound_result_has_failed(project, config, end, reason):
    project.expects(**config)
    project.prints(1000, end=end)
    done = project.gate()
    assert (done.code, verdicts(done)) == (1, {CASE: "FAILED"})
    assert reason in done.json()["rows"][0]["reason"]


def test_a_config_key_never_reaches_a_shell(project):
    project.prints(1000)
    project.file.write_text(project.file.read_text().replace("64_32", "$(touch x)_;y"))
    assert (project.gate().code, project.calls()[0]) == (0, "2 $(touch x) ;y")


def test_a_locked_config_is_skipped_unless_its_clock_is_named(project):
    project.expects(clock_lock=1605)
    project.prints(1000)
    for options in [], ["--clock-locked", "1700"]:
        done = project.gate(*options)
        assert (done.code, verdicts(done), project.calls()) == (2, {CASE: "SKIPPED"}, [])
    assert project.gate("--clock-locked", "1605", "--no-validity").code == 0


def test_list_and_kernel_choose_without_measuring(project):
    project.prints(1000)
    assert (project.gate("--list", "--kernel", "src/gemm.cu").out, project.calls()) == (f"{CASE}  1000 gflops\n", [])
    assert project.gate("--kernel", "src/other.cu").code == 3


def test_recording_again_changes_the_figures_and_dates_alone(project):
    project.prints(1234.5)
    expected = json.loads(project.file.read_text())
    assert project.warpgauge("baseline", "record", "baselines.json").code == 0
    recorded = json.loads(project.file.read_text())
    expected["kernels"]["src/gemm.cu"]["64_32"].update(ms=2.5, gflops=1234.5)
    expected.update(recorded_date=recorded["recorded_date"], previous_recorded_date="2020-01-01")
    assert json.dumps(recorded) == json.dumps(expected)
    assert recorded["recorded_date"] > "2020-01-01"


def test_a_failed_program_leaves_the_file_as_it_was(project):
    project.prints(1234.5, end="echo FAIL")
    before = project.file.read_text()
    assert (project.warpgauge("baseline", "record").code, project.file.read_text()) == (1, before)


def test_references_are_linked_by_their_config_and_compared_by_time(project):
    link = {"project_kernel": "src/gemm.cu", "project_config": "64_32"}
    rival = {"library": "cuBLAS", "1": {"ms": 0.75, "tops": 2.0, "peak": 4, **link}}
    unsupported = [{"label": "Norm", "library": "cuDNN", "reason": "no harness"}]
    references = project.folder / "references.json"
    references.write_text(json.dumps({"unsupported": unsupported, "kernels": {"ref/bench.cu": rival}}))
    ours, norm = project.warpgauge("reference", project.file, references, "--format", "json").json()["rows"]
    assert (ours["reference"], ours["speedup"], ours["percent_of_peak"]) == ("cuBLAS", 0.5, 25)
    assert (norm["speedup"], norm["reason"]) == (None, "unavailable: no harness")
    references.write_text(references.read_text().replace("64_32", "64_33"))
    assert project.warpgauge("reference", project.file, references).code == 3
