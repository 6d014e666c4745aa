"""No stored run is lost, whatever happens to a writer."""

import resource
import signal
import sqlite3
import subprocess
import time
from contextlib import closing

import pytest
from conftest import BUILD, execute
from made_history import write_runs
from made_results import case, write

WARPGAUGE = BUILD / "bin/warpgauge"


def stored(database):
    """The number of cases in each run, once the program has opened the file and SQLite has found it sound."""
    runs = execute(WARPGAUGE, "history", "show", "--db", database, "--format", "json").json()["runs"]
    with closing(sqlite3.connect(database)) as connection:
        assert connection.execute("PRAGMA integrity_check").fetchall() == [("ok",)]
        assert connection.execute("SELECT count(*) FROM runs").fetchone() == (len(runs),)
    return [run["cases"] for run in runs]


@pytest.fixture
def database(warpgauge, tmp_path):
    warpgauge("history", "add", *write_runs(tmp_path, {"a": [1, 1, 1]}))
    return tmp_path / "warpgauge.db"


@pytest.fixture(scope="module")
def large_run(tmp_path_factory):
    """More than SQLite holds in memory, so that the file itself is written to before the commit."""
    cases = [{**case("long name " * 20, 1, {"n": str(n)}), "rounds": [{"busy": {"mean": 1}}]} for n in range(12000)]
    return write(tmp_path_factory.mktemp("large") / "large.json", cases)


def test_eight_writers_at_once_store_every_run_once(tmp_path):
    files = write_runs(tmp_path, {f"case{n}": [1] * 41 for n in range(20)})
    loop = 'for file; do "$0" history add "$file" || exit; done'
    writers = [
        subprocess.Popen(
            ["sh", "-c", loop, WARPGAUGE, files[40], *files[n:40:8]], cwd=tmp_path, stdout=subprocess.DEVNULL
        )
        for n in range(8)
    ]
    assert [writer.wait() for writer in writers] == [0] * 8
    assert stored(tmp_path / "warpgauge.db") == [20] * 41


@pytest.mark.parametrize("written", [1, 1_000_000])
def test_a_writer_killed_in_mid_write_leaves_the_earlier_runs(database, large_run, written):
    size = database.stat().st_size
    writer = subprocess.Popen([WARPGAUGE, "history", "add", large_run, "--db", database])
    while writer.poll() is None and database.stat().st_size < size + written:
        time.sleep(0.001)
    writer.kill()
    assert writer.wait() == -signal.SIGKILL
    assert database.with_name("warpgauge.db-journal").exists()
    assert stored(database) == [1, 1, 1]
    assert execute(WARPGAUGE, "history", "add", large_run, "--db", database).code == 0
    assert stored(database) == [1, 1, 1, 12000]


@pytest.mark.parametrize("room", [1000, 100_000, 5_000_000])
def test_a_write_that_finds_no_room_fails_and_leaves_the_earlier_runs(database, large_run, room):
    def limit_files():
        signal.signal(signal.SIGXFSZ, signal.SIG_IGN)
        resource.setrlimit(resource.RLIMIT_FSIZE, (room, room))

    done = execute(WARPGAUGE, "history", "add", large_run, "--db", database, preexec_fn=limit_files)
    assert (done.code, done.out, "warpgauge.db" in done.err) == (3, "", True)
    assert stored(database) == [1, 1, 1]
