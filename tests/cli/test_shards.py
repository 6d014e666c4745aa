"""--shard, merge, and --resume on one GPU."""

import json
import os

import pytest
from conftest import BUILD

PROGRAM = BUILD / "tests/programs/many_cases"
QUICK = ["--min-rounds", "2", "--max-rounds", "2"]
ALL = [f"many/sleep[i={i}]" for i in range(1, 13)]


def ids(done, key="cases"):
    return [each["id"] for each in done.json()[key]]


@pytest.fixture
def shards(warpgauge):
    for number in (1, 2, 3):
        assert warpgauge("run", PROGRAM, *QUICK, "--shard", f"{number}/3", "-o", f"{number}.json").code == 0


@pytest.mark.usefixtures("shards")
def test_shards_merge_into_every_case_once_and_a_missing_or_repeated_one_is_an_error(warpgauge):
    assert ids(warpgauge("merge", "3.json", "1.json", "2.json")) == ALL
    assert "shard 2/3 is missing" in warpgauge("merge", "1.json", "3.json").err
    assert "is in both 1.json and 1.json" in warpgauge("merge", "1.json", "1.json", "2.json", "3.json").err
    warpgauge("run", PROGRAM, *QUICK, "-a", "i=[1:9]", "--shard", "2/3", "-o", "2.json")
    assert "not shards of one run" in warpgauge("merge", "1.json", "2.json", "3.json").err


def test_earlier_timings_give_a_long_case_a_shard_of_its_own(warpgauge, tmp_path):
    earlier = warpgauge("run", PROGRAM, *QUICK, "--format", "json").json()
    earlier["cases"][4]["metrics"] = [{"name": "measuring", "value": 100, "unit": "s"}]
    (tmp_path / "earlier.json").write_text(json.dumps(earlier))
    assert warpgauge("run", PROGRAM, "--list", "--shard", "1/2", "--timings", "earlier.json").out == "many[i=5]\n"


def test_the_shards_of_ab_and_of_gate_cover_each_case_once(warpgauge):
    assert warpgauge("baseline", "record", PROGRAM, "-a", "i=[1:4]", "--processes", "1").code == 0
    for command in [["ab", PROGRAM, PROGRAM, "-a", "i=[1:4]"], ["gate", "baselines.json"]]:
        first, second = (warpgauge(*command, "--shard", part, "--format", "json") for part in ("1/2", "2/2"))
        assert sorted(ids(first, "rows") + ids(second, "rows")) == ALL[:4]
        assert "MISSING" not in first.out + second.out


def test_resume_measures_only_what_the_file_lacks(warpgauge, tmp_path):
    logged = {"env": {**os.environ, "LOG": str(tmp_path / "log")}}
    warpgauge("run", PROGRAM, *QUICK, "-a", "i=[2:11]", "-o", "r.json")
    assert ids(warpgauge("run", PROGRAM, *QUICK, "-o", "r.json", "--resume", "--format", "json", **logged)) == ALL
    assert sorted(line.split()[0] for line in (tmp_path / "log").read_text().splitlines()) == ["1", "1", "12", "12"]
    assert "measured in burst mode" in warpgauge("run", PROGRAM, "--mode", "sustained", "-o", "r.json", "--resume").err


@pytest.mark.parametrize(
    ("options", "message"),
    [
        (["--shard", "0/2"], "K from 1 to N"),
        (["--shard", "1/13"], "only 12 cases for 13 shards"),
        (["--devices", "1,1"], "named twice"),
        (["--devices", "0", "--slurm"], "not both"),
        (["--gpus", "4"], "are for --slurm"),
        (["--resume"], "--resume needs"),
    ],
)
def test_bad_usage_exits_3_with_the_cause(warpgauge, options, message):
    done = warpgauge("run", PROGRAM, *options)
    assert done.code == 3
    assert message in done.err
