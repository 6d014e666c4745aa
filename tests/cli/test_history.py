import csv
import io
import os
import sqlite3
import subprocess
from contextlib import closing

import pytest
from conftest import BUILD, ROOT, execute
from made_history import date, write_runs
from made_results import H100, case, verdicts, write
from scripted_worker import install

STEP = {"scan": [100] * 12 + [110] * 8, "copy": [50] * 20}


def changes(warpgauge, *arguments):
    return warpgauge("history", "changes", "--format", "json", *arguments).json()


def trends(warpgauge, *arguments):
    return warpgauge("history", "show", "--format", "json", *arguments).json()


def git(folder, *arguments):
    moment = "2026-01-01T00:00:00Z"  # one second for all commits, as after a rebase
    environment = {**os.environ, "GIT_COMMITTER_DATE": moment, "GIT_CONFIG_GLOBAL": os.devnull}
    environment["PATH"] = f"{BUILD / 'bin'}:{environment['PATH']}"
    command = ["git", "-c", "user.name=test", "-c", "user.email=test@example.com", *map(str, arguments)]
    return subprocess.check_output(command, cwd=folder, env=environment, text=True).strip()


def commit(folder, subject):
    git(folder, "commit", "-qa", "--allow-empty", "-m", subject)
    return git(folder, "rev-parse", "--short=12", "HEAD")


def test_a_step_is_named_with_its_commit_range_and_the_toolchain_change(warpgauge, tmp_path):
    warpgauge("history", "add", *write_runs(tmp_path, STEP, driver=lambda index: "570.1" if index < 12 else "580.6"))
    (row,) = changes(warpgauge)["rows"]
    assert (row["id"], row["verdict"], row["differences"]) == ("scan", "SLOW", ["driver: 570.1 → 580.6"])
    assert (row["last_before"]["commit"], row["first_after"]["commit"]) == ("c011", "c012")
    assert row["change"] == pytest.approx(0.10, abs=0.005)
    text = warpgauge("history", "changes").out
    assert "c011..c012: 1 slower" in text
    assert "driver: 570.1 → 580.6" in text


def test_the_cases_that_one_commit_moved_are_one_change(warpgauge, tmp_path):
    warpgauge("history", "add", *write_runs(tmp_path, {**STEP, "sort": [9] * 12 + [7] * 8}))
    assert "c011..c012: 1 slower, 1 faster" in warpgauge("history", "changes").out


def test_a_step_says_whether_the_machine_code_changed_with_it(warpgauge, tmp_path):
    for index in range(8):
        codes = {"rebuilt": "old" if index < 4 else "new", "untouched": "old", "unknown": ""}
        cases = [
            case(
                name,
                100 if index < 4 else 120,
                kernels=[{"name": "k", "grid": [1], "calls": 1, "time_s": 1, "code": code}],
            )
            for name, code in codes.items()
        ]
        warpgauge("history", "add", write(tmp_path / "run.json", cases, date=date(index)))
    found = {row["id"]: row["code_changed"] for row in changes(warpgauge)["rows"]}
    assert found == {"rebuilt": True, "untouched": False, "unknown": None}


def test_adding_a_run_twice_changes_no_byte(warpgauge, tmp_path):
    first, second = write_runs(tmp_path, {"a": [1, 1]})
    warpgauge("history", "add", first, second, first)
    before = (tmp_path / "warpgauge.db").read_bytes()
    copy = tmp_path / "copy.json"
    copy.write_text("\ufeff" + first.read_text().replace(", ", ",\r\n"))
    assert "already stored as run 1" in warpgauge("history", "add", copy).out
    assert (tmp_path / "warpgauge.db").read_bytes() == before
    assert len(trends(warpgauge)["runs"]) == 2


def test_runs_follow_their_commits_whenever_they_were_measured(warpgauge, tmp_path):
    git(tmp_path, "init", "-q")
    commits = [commit(tmp_path, f"Change {index}") for index in range(8)]
    newest_first = write_runs(tmp_path, {"scan": [110] * 4 + [100] * 4}, commit=lambda index: commits[7 - index])
    warpgauge("history", "add", *newest_first)
    (row,) = changes(warpgauge)["rows"]
    assert (row["verdict"], row["likeliest"]["commit"]) == ("SLOW", commits[4])
    assert row["likeliest"]["subject"] == "Change 4"


def test_another_tools_file_is_stored_at_the_commit_given(warpgauge, tmp_path):
    git(tmp_path, "init", "-q")
    head = commit(tmp_path, "Start")
    (tmp_path / "times.csv").write_text("n,ours (ms)\n1,2.5\n2,4.5\n")
    assert warpgauge("history", "add", "times.csv", "--commit", "HEAD", "--date", "2026-05-01T02:00+02:00").code == 0
    (run,) = trends(warpgauge)["runs"]
    assert (run["commit"], run["date"], run["cases"]) == (head, "2026-05-01T00:00:00Z", 2)


def test_head_outside_a_repository_is_refused(warpgauge, tmp_path):
    done = warpgauge("history", "add", *write_runs(tmp_path, {"a": [1]}), "--commit", "HEAD")
    assert (done.code, "inside the repository" in done.err) == (3, True)


def test_figures_that_cannot_be_compared_never_share_a_trend(warpgauge, tmp_path):
    for index in range(12):
        device = {**H100, "name": "A100"} if index >= 8 else H100
        measured = case("scan", 100 + index // 4 * 50, cache="warm" if 4 <= index < 8 else "cold")
        warpgauge("history", "add", write(tmp_path / "run.json", [measured], device, date=date(index)))
    assert changes(warpgauge)["rows"] == []
    assert len(trends(warpgauge)["trends"]) == 3
    assert [trend["device"] for trend in trends(warpgauge, "--device", "a100")["trends"]] == ["A100"]


def test_a_fall_in_a_rate_is_a_slowdown(warpgauge, tmp_path):
    for index in range(8):
        measured = case("scan", 100 if index < 4 else 80, unit="GB/s", higher_is_better=True)
        warpgauge("history", "add", write(tmp_path / "run.json", [measured], date=date(index)))
    assert [row["change"] for row in changes(warpgauge)["rows"]] == [pytest.approx(0.25)]


def test_a_failed_run_stays_in_its_trend_and_widens_the_range(warpgauge, tmp_path):
    files = write_runs(tmp_path, STEP)
    failed = {
        "benchmark": "scan",
        "axes": {},
        "status": "failed",
        "reason": "crashed",
        "unit": "s",
        "timer": "cupti",
        "rounds": [],
    }
    write(files[12], [failed], commit="c012", date=date(12))
    warpgauge("history", "add", *files)
    assert trends(warpgauge, "scan")["trends"][0]["values"][12] == "failed"
    (row,) = changes(warpgauge)["rows"]
    assert (row["last_before"]["commit"], row["first_after"]["commit"]) == ("c011", "c013")


def test_a_jump_in_the_latest_run_is_listed_as_unconfirmed(warpgauge, tmp_path):
    warpgauge("history", "add", *write_runs(tmp_path, {"scan": [100] * 15 + [120], "copy": [5] * 16}))
    found = changes(warpgauge)
    assert (found["rows"], [row["id"] for row in found["unconfirmed"]]) == ([], ["scan"])


def test_a_removed_run_is_gone_and_an_unknown_number_removes_nothing(warpgauge, tmp_path):
    warpgauge("history", "add", *write_runs(tmp_path, {"a": [1, 1, 1]}))
    assert warpgauge("history", "remove", 1, 9).code == 3
    assert warpgauge("history", "remove", 2).code == 0
    assert [run["commit"] for run in trends(warpgauge)["runs"]] == ["c000", "c002"]


def test_names_stay_text_in_sql_the_terminal_and_csv(warpgauge, tmp_path):
    name = "='); DROP TABLE runs; --\x1b[2J"
    warpgauge(
        "history", "add", *write_runs(tmp_path, {name: [1] * 4 + [2] * 4}, commit=lambda index: f"--output={index}")
    )
    assert [row["benchmark"] for row in changes(warpgauge)["rows"]] == [name]
    for command in ("show", "changes"):
        assert "\x1b" not in warpgauge("history", command).out
        rows = list(csv.DictReader(io.StringIO(warpgauge("history", command, "--format", "csv").out)))
        assert rows[0]["id"].startswith("'=")


def test_one_bad_file_stores_none_of_the_others(warpgauge, tmp_path):
    first, second = write_runs(tmp_path, {"a": [1, 1]})
    warpgauge("history", "add", first)
    done = warpgauge("history", "add", second, write(tmp_path / "bad.json", [case("a", 1)], date="last week"))
    assert (done.code, "bad.json: the date 'last week'" in done.err) == (3, True)
    assert len(trends(warpgauge)["runs"]) == 1


def test_files_that_are_no_history_are_refused_and_left_alone(warpgauge, tmp_path):
    (run,) = write_runs(tmp_path, {"a": [1]})
    warpgauge("history", "add", run, "--db", "newer.db")
    for file, statement in (("newer.db", "PRAGMA user_version = 2"), ("other.db", "CREATE TABLE mine (x)")):
        with closing(sqlite3.connect(tmp_path / file)) as database:
            database.execute(statement)
    for file, message in ((run.name, "not a Warpgauge"), ("other.db", "not a Warpgauge"), ("newer.db", "version 2")):
        before = (tmp_path / file).read_bytes()
        done = warpgauge("history", "add", run, "--db", file)
        assert (done.code, message in done.err, (tmp_path / file).read_bytes()) == (3, True, before)


def test_reading_an_absent_history_creates_nothing(warpgauge, tmp_path):
    done = warpgauge("history", "changes")
    assert (done.code, "history add creates it" in done.err, list(tmp_path.iterdir())) == (3, True, [])


def test_a_gate_takes_its_noise_from_the_history(warpgauge, tmp_path):
    wandering = [100, 104, 97, 101, 95, 103, 99, 105, 96, 100]
    warpgauge("history", "add", *write_runs(tmp_path, {"wandering": wandering, "steady": [100] * 10}, noise=0.0005))
    old = write(tmp_path / "old.json", [case(name, 100) for name in ("wandering", "steady", "unknown")])
    new = write(tmp_path / "new.json", [case("wandering", 104), case("steady", 101.7), case("unknown", 104)])
    assert warpgauge("baseline", "record", "--results", old).code == 0
    gate = ("gate", "baselines.json", "--results", new, "--format", "json")
    assert list(verdicts(warpgauge(*gate)).values()) == ["SLOW", "UNSURE", "SLOW"]
    done = warpgauge(*gate, "--history", "warpgauge.db")
    assert list(verdicts(done).values()) == ["UNSURE", "SAME", "SLOW"]
    assert "Noise is from the history for 2 of 3 cases" in " ".join(done.json()["notes"])


def test_a_gate_that_measures_finds_its_cases_in_the_history(warpgauge, tmp_path):
    for index, micros in enumerate([100, 104, 97, 101, 95, 103, 99, 105]):
        warpgauge("run", install(tmp_path / "bench", {"a": micros}), "-o", f"{index}.json")
    warpgauge("history", "add", *tmp_path.glob("?.json"))
    warpgauge("baseline", "record", install(tmp_path / "bench", {"a": 100}), "--processes", "2")
    install(tmp_path / "bench", {"a": 104})
    gate = ("gate", "baselines.json", "--processes", "2")
    assert (warpgauge(*gate).code, warpgauge(*gate, "--history", "warpgauge.db").code) == (1, 2)


def test_the_bisect_recipe_finds_the_commit_and_skips_those_that_do_not_build(tmp_path):
    work = tmp_path / "work"
    work.mkdir()
    git(work, "init", "-q")
    commits = []
    for index in range(8):
        install(work / "source", {"scan": 100 if index < 6 else 105})
        if index in (3, 4):
            (work / "source").write_text("broken")
        git(work, "add", "source")
        commits.append(commit(work, f"Change {index}"))
        if index == 0:
            execute("install", work / "source", tmp_path / "good")
    git(work, "bisect", "start", "HEAD", commits[0])
    build = "grep -q import source && install source program"
    log = git(work, "bisect", "run", "sh", ROOT / "examples/bisect.sh", build, tmp_path / "good", "./program")
    assert git(work, "rev-parse", "--short=12", "refs/bisect/bad") == commits[6], log
    assert "skip" in git(work, "bisect", "log")
