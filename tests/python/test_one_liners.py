import json
import os
import sys
import time

import pytest
from conftest import ROOT, execute

pytest.importorskip("warpgauge._native")
import warpgauge as wg  # noqa: E402


def nap():
    time.sleep(0.001)


def test_a_measurement_has_its_figures_and_says_what_was_not_sampled(warpgauge, tmp_path):
    result = wg.measure(nap, on_host=True, bytes=1000)
    assert result.time >= 0.001
    assert min(result.samples) <= result.time <= max(result.samples)
    assert "processes and placements were not sampled" in repr(result)
    assert "| time |" in result._repr_markdown_()
    result.save(tmp_path / "r.json")
    assert warpgauge("show", "r.json", "--format", "json").json()["cases"][0]["time_s"] == result.time


@pytest.mark.parametrize(
    ("prepared", "function", "expected"),
    [
        ((1, 2), lambda a, b: (a, b), (1, 2)),
        ([1, 2], lambda a: a, [1, 2]),
        (None, lambda a: a, None),
        ((1, 2), lambda: "nothing", "nothing"),
        ("a tensor", lambda a="default": a, "default"),
        ((1, 2), lambda *arguments: arguments, (1, 2)),
    ],
)
def test_setup_runs_before_every_call_and_its_result_is_passed_if_wanted(prepared, function, expected):
    log = []

    def record(*arguments):
        log.append(function(*arguments))

    record.__wrapped__ = function
    wg.measure(record, setup=lambda: log.append("setup") or prepared, on_host=True)
    assert log == ["setup", expected] * (len(log) // 2)


@pytest.mark.parametrize("error", [KeyError("plan"), KeyboardInterrupt()])
def test_an_exception_comes_back_as_it_was_and_the_next_call_works(error):
    def fail():
        raise error

    for call in [
        lambda: wg.measure(fail, on_host=True),
        lambda: wg.measure(nap, setup=fail, on_host=True),
        lambda: wg.compare(nap, fail, on_host=True),
    ]:
        with pytest.raises(type(error)) as caught:
            call()
        assert caught.value is error
    assert wg.measure(nap, on_host=True).time > 0


def test_misuse_gets_a_message():
    with pytest.raises(TypeError, match="a function is needed"):
        wg.measure(3)
    with pytest.raises(ValueError, match="not one of: burst, sustained"):
        wg.measure(nap, mode="fast")
    with pytest.raises(ValueError, match="cannot measure another"):
        wg.measure(lambda: wg.measure(nap, on_host=True), on_host=True)


def test_compare_finds_the_faster_function():
    result = wg.compare(lambda: time.sleep(0.01), nap, on_host=True)
    assert result.verdict == "FAST"
    assert result.low <= result.change <= result.high < 0
    assert result.speedup > 1
    assert "FAST" in repr(result)


def test_without_a_gpu_there_is_no_number_and_no_framework_is_imported():
    code = "import sys, warpgauge; assert not {'numpy', 'torch'} & set(sys.modules); warpgauge.do_bench(print)"
    done = execute(sys.executable, "-c", code, env={**os.environ, "CUDA_VISIBLE_DEVICES": ""})
    assert "MeasurementError: no usable GPU" in done.err


def test_do_bench_answers_as_tritons_does(monkeypatch):
    class Measured:
        samples = [0.004, 0.001, 0.002, 0.009]

    monkeypatch.setattr("warpgauge.measuring.measure", lambda *_, **__: Measured)
    assert wg.do_bench(nap) == 4
    assert wg.do_bench(nap, 25, 100, return_mode="median") == 3
    assert wg.do_bench(nap, return_mode="all") == [4, 1, 2, 9]
    assert wg.do_bench(nap, quantiles=[0.5, 0, 1]) == [3, 1, 9]
    assert wg.do_bench(nap, quantiles=[0.25]) == 1.75


def test_records_are_flat_with_numeric_axes():
    file = ROOT / "results/h100/mixed.json"
    record = wg.load(file).records()[0]
    assert (record["benchmark"], record["n"], record["bytes"]) == ("copy", 2**17, 2**20)
    assert record["time_s"] == json.loads(file.read_text())["cases"][0]["time_s"]


def test_the_pytest_fixture_records_baselines_and_gates_on_them(tmp_path):
    def run_tests(seconds, *options):
        (tmp_path / "test_it.py").write_text(
            f"import time\ndef test_nap(gauge): gauge(lambda: time.sleep({seconds}), on_host=True, max_time=0)\n"
        )
        plugin = ["-p", "no:warpgauge", "-p", "warpgauge.pytest_plugin"]
        return execute(
            sys.executable, "-B", "-m", "pytest", *plugin, "--warpgauge-baselines=b.json", *options, cwd=tmp_path
        )

    assert "cannot read" in run_tests(0.01).err
    assert run_tests(0.01, "--warpgauge-record", "--warpgauge-save=r.json").code == 0
    assert wg.load(tmp_path / "r.json").records()[0]["id"] == "test_it.py::test_nap"
    assert run_tests(0.001).code == 0
    slower = run_tests(0.04)
    assert slower.code == 1
    assert "SLOW" in slower.out
    assert "measured again" in slower.out
