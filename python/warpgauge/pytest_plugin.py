"""The `gauge` fixture, and the options that save its results, record baselines and gate on them."""

from __future__ import annotations  # pytest loads this in every project, also where its types are older

import json
from pathlib import Path
from typing import Any

import pytest

from warpgauge import _native
from warpgauge.measuring import Function, measure
from warpgauge.results import Measurement

_SESSION = "warpgauge-session"
_SECONDS_A_CASE = 0.25  # a gate's rounds should outlast the GPU's drifts


class _Session:
    """What the tests of one pytest run have measured."""

    def __init__(self, config: pytest.Config) -> None:
        def path(option: str) -> Path | None:
            return config.invocation_params.dir / given if (given := config.getoption(option)) else None

        self.results_file = path("warpgauge_save")
        self.baselines_file = path("warpgauge_baselines")
        self.recording: bool = config.getoption("warpgauge_record")
        self.margin: float = config.getoption("warpgauge_margin")
        self.runs: dict[str, _native.Run] = {}
        self.lines: list[str] = []
        self.baselines = _native.Baselines()
        if self.recording and not self.baselines_file:
            raise pytest.UsageError("--warpgauge-record needs --warpgauge-baselines FILE")
        if (self.baselines_file or self.results_file) and config.getoption("numprocesses", None):
            raise pytest.UsageError("tests that run in parallel disturb each other's times; leave out -n")
        if self.baselines_file and (self.baselines_file.exists() or not self.recording):
            try:
                self.baselines = _native.Baselines.read(str(self.baselines_file))
            except _native.InputError as error:
                raise pytest.UsageError(f"--warpgauge-baselines: {error}") from None

    def measure(self, name: str, function: Function, options: dict[str, Any]) -> Measurement:
        __tracebackhide__ = True
        if name in self.runs:
            raise ValueError("a test that measures several functions must give each a name=")
        policy = json.loads(self.baselines.valid_when(name))
        taken: list[Measurement] = []

        def take() -> _native.Run:
            taken.append(measure(function, name=name, **{"max_time": _SECONDS_A_CASE, "valid_when": policy, **options}))
            self.runs[name] = taken[-1]._run
            return self.runs[name]

        if self.baselines_file and not self.recording:
            judged = self.baselines.gate(name, take, self.margin)
            verdict = json.loads(judged.to_json())["rows"][0]["verdict"]
            self.lines.append(f"{verdict:7} {name}: {judged.finding()}")
            if verdict != "NEW" and not judged.passed:
                pytest.fail(f"{verdict}: {judged.finding()}")
        else:
            take()
            self.lines.append(f"{1e6 * taken[-1].time:10.3f} µs  {name}")
        return taken[-1]

    def pytest_sessionfinish(self) -> None:
        if not self.runs:
            return
        run = _native.join(list(self.runs.values()))
        if self.results_file:
            run.save(str(self.results_file))
        if self.recording:
            self.baselines.record(run, str(self.baselines_file))

    def pytest_terminal_summary(self, terminalreporter: pytest.TerminalReporter) -> None:
        absent = [f"not run {name}" for name in self.baselines.names() if name not in self.runs]
        if self.lines or absent:
            terminalreporter.section("warpgauge")
            terminalreporter.line("\n".join(self.lines + absent))


class Gauge:
    """Measures as `warpgauge.measure` does. With baselines, it fails the test if the function has become slower."""

    def __init__(self, session: _Session, test: str) -> None:
        self._session, self._test = session, test

    def __call__(self, function: Function, *, name: str = "", **options: Any) -> Measurement:
        __tracebackhide__ = True
        return self._session.measure(f"{self._test}/{name}" if name else self._test, function, options)


def pytest_addoption(parser: pytest.Parser) -> None:
    group = parser.getgroup("warpgauge")
    group.addoption("--warpgauge-save", metavar="FILE", help="save what the gauge fixture measured")
    group.addoption("--warpgauge-baselines", metavar="FILE", help="fail tests that are slower than these baselines")
    group.addoption("--warpgauge-record", action="store_true", help="record the baselines instead")
    group.addoption("--warpgauge-margin", type=float, default=0.02, metavar="FRACTION", help="default 0.02")


def pytest_configure(config: pytest.Config) -> None:
    config.pluginmanager.register(_Session(config), _SESSION)


@pytest.fixture
def gauge(request: pytest.FixtureRequest) -> Gauge:
    """`gauge(function, **options)` measures a function under this test's name."""
    session = request.config.pluginmanager.get_plugin(_SESSION)
    assert isinstance(session, _Session)
    return Gauge(session, request.node.nodeid)
