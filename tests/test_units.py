"""Reports each GoogleTest case of the programs in the build's tests/bin/ as a test of its own."""

import functools
import json
import os
import tempfile
from pathlib import Path

import pytest
from conftest import BUILD, execute

PROGRAMS = sorted((BUILD / "tests/bin").glob("test_*"))


def report(program, *arguments):
    """The program's cases by name, and what it printed."""
    with tempfile.TemporaryDirectory() as folder:
        file = Path(folder) / "report.json"
        environment = {"RC_PARAMS": "seed=1", **os.environ}
        done = execute(program, f"--gtest_output=json:{file}", *arguments, cwd=folder, env=environment)
        suites = json.loads(file.read_text())["testsuites"] if file.exists() else []
    return {f"{suite['name']}.{case['name']}": case for suite in suites for case in suite["testsuite"]}, done


full_report = functools.cache(report)


def test_unit_test_programs_are_built_and_list_their_cases():
    assert PROGRAMS
    assert {program for program, _ in CASES} == set(PROGRAMS)


CASES = [(program, name) for program in PROGRAMS for name in report(program, "--gtest_list_tests")[0]]


@pytest.mark.parametrize(("program", "name"), CASES, ids=[f"{program.name}:{name}" for program, name in CASES])
def test_unit(program, name):
    cases, done = full_report(program)
    assert name in cases, f"{program.name} ended with {done.code}:\n{done.out[-2000:]}{done.err[-2000:]}"
    if cases[name]["result"] == "SKIPPED":
        pytest.skip(f"{program.name} skipped it: it needs a GPU")
    assert not cases[name].get("failures"), "\n".join(each["failure"] for each in cases[name]["failures"])
