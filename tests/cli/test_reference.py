import pytest
from made_results import case, write


def rival(micros, axes=None, variant="cub", **more):
    return case("h", micros, axes, variant=variant, is_reference=True, **more)


@pytest.fixture
def reference(warpgauge, tmp_path):
    return lambda cases, *options, **run: warpgauge("reference", write(tmp_path / "run.json", cases, **run), *options)


def test_a_variant_meets_its_best_reference_and_the_peak(reference):
    cases = [
        case("h", 10, variant="ours", span=20, work={"bytes": 15e6}),
        rival(40),
        rival(30, variant="best", span=50),
    ]
    (row,) = reference(cases, "--format", "json").json()["rows"]
    assert (row["id"], row["reference"]) == ("h/ours", "best")
    assert [row["speedup"], row["span_speedup"], row["percent_of_peak"]] == pytest.approx([3, 2.5, 50])
    assert "1.50 TB/s" in reference(cases).out


def test_geomeans_are_given_overall_and_by_axis_and_losses_are_counted(reference):
    cases = []
    for bins, kind, theirs in [("32", "I8", 5), ("32", "F32", 20), ("128", "I8", 20), ("128", "F32", 80)]:
        axes = {"bins": bins, "type": kind}
        cases += [case("h", 10, axes), rival(theirs, axes)]
    report = reference(cases, "--format", "json").json()
    groups = {
        tuple(group["axes"].values()): (round(group["geomean"], 6), group["losses"]) for group in report["groups"]
    }
    assert groups == {(): (2, 1), ("32",): (1, 1), ("128",): (4, 0), ("I8",): (1, 1), ("F32",): (4, 0)}
    assert reference(cases).out.count("  loss\n") == 1


@pytest.mark.parametrize(
    ("fields", "reason"),
    [({"status": "skipped", "reason": "too many bins"}, "too many bins"), ({"timer": "events"}, "timers differ")],
)
def test_an_unavailable_reference_gives_its_reason_and_no_speedup(reference, fields, reason):
    (row,) = reference([case("h", 10), rival(30, **fields)], "--format", "json").json()["rows"]
    assert row["speedup"] is None
    assert reason in row["reason"]


def test_a_peak_can_be_given_for_an_unknown_device(reference):
    cases = [case("h", 10, work={"flops": 1e9, "precision": "fp32"})]
    done = reference(cases, "--peak", "fp32=400e12", "--format", "json", device={"name": "unknown"})
    assert done.json()["rows"][0]["percent_of_peak"] == pytest.approx(25)


def test_references_may_come_from_a_second_file_or_be_named(reference, tmp_path):
    second = write(tmp_path / "rivals.json", [case("h", 30, variant="cub")])
    assert reference([case("h", 10)], second, "--format", "json").json()["geomean_speedup"] == pytest.approx(3)
    both = [case("h", 10, variant="a"), case("h", 20, variant="b")]
    assert reference(both, "--against", "b", "--format", "json").json()["geomean_speedup"] == pytest.approx(2)
    assert reference(both, "--against", "c").code == 3


def test_a_failed_variant_is_shown_and_fails_the_command(reference):
    done = reference([case("h", 10, status="failed", reason="wrong output"), rival(30)])
    assert done.code == 1
    assert "failed: wrong output" in done.out
