"""What `report` puts into the page. tests/html/ opens the page in a browser."""

import json
import re

import pytest
from made_results import H100, case, write

GEMM = {"flops": 1e9, "precision": "fp32", "bytes": 1e6}


@pytest.fixture
def report(warpgauge, tmp_path):
    """The blocks of data in the page, by name."""

    def call(*arguments, **options):
        done = warpgauge("report", *arguments, **options)
        assert done.code == 0, done.err
        page = (tmp_path / "report.html").read_text()
        assert str(tmp_path) not in page
        blocks = re.findall(r'<script type="application/json" id="(.*?)(?:-data)?">([^<]*)</script>', page)
        return {name: json.loads(text) for name, text in blocks}

    return call


def cases_in(blocks):
    return blocks["overview"]["sources"][-1]["cases"]


def test_two_runs_get_the_verdicts_that_compare_gives(report, warpgauge, tmp_path):
    old = write(tmp_path / "old/run.json", [case("a", 100), case("b", 100)])
    new = write(tmp_path / "new/run.json", [case("a", 104), case("b", 110)])
    blocks = report(old, new, "--margin", "6%")
    assert blocks["comparison"] == warpgauge("compare", old, new, "--margin", "6%", "--format", "json").json()
    assert [source["label"] for source in blocks["overview"]["sources"]] == ["old/run.json", "new/run.json"]


def test_a_comparison_may_be_piped_in_or_have_its_keys_in_any_order(report, warpgauge, tmp_path):
    run = write(tmp_path / "run.json", [case(f"case{index}", 1) for index in range(50)])
    printed = warpgauge("compare", run, run, "--format", "json")
    (tmp_path / "saved.json").write_text(json.dumps(dict(reversed(printed.json().items()))))
    assert report("/dev/stdin", input=printed.out)["comparison"] == report("saved.json")["comparison"] == printed.json()
    assert len(cases_in(report("/dev/stdin", input=run.read_text()))) == 50


def test_runs_of_other_cases_or_devices_are_shown_together_and_not_compared(report, tmp_path):
    first = write(tmp_path / "first.json", [case("a", 100)])
    assert "comparison" not in report(first, write(tmp_path / "other.json", [case("b", 100)]))
    a100 = write(tmp_path / "a100.json", [case("a", 200)], {"name": "A100"})
    assert "comparison" not in report(first, a100)
    assert report(first, a100, "--across-devices")["comparison"]["rows"][0]["verdict"] == "SLOW"


def test_a_folder_is_one_source_with_the_rounds_of_all_its_runs(report, tmp_path):
    write(tmp_path / "runs/1.json", [case("a", 100)])
    write(tmp_path / "runs/2.json", [case("b", 7), case("a", 102)])
    blocks = report("runs/")
    assert [each["value"] for each in cases_in(blocks)] == pytest.approx([101e-6, 7e-6])
    assert [process for process, *_ in blocks["details-0-0"][0]["rounds"]] == [0] * 6 + [1] * 6


def test_references_may_come_from_a_second_file(report, tmp_path):
    ours = write(tmp_path / "ours.json", [case("a", 100, variant="ours")])
    theirs = write(tmp_path / "theirs.json", [case("a", 150, variant="vendor", is_reference=True)])
    for arguments in ([theirs], ["--references", theirs]):
        assert cases_in(report(ours, *arguments))[0]["speedup"] == pytest.approx(1.5)


def test_a_file_of_linked_references_can_be_shown_alone(report, tmp_path):
    linked = case("vendor", 5, is_reference=True, facts={"project_kernel": "a.cu", "project_config": "1"})
    assert [each["role"] for each in cases_in(report(write(tmp_path / "theirs.json", [linked])))] == ["reference"]


def test_an_unknown_device_has_a_limit_only_from_the_user_or_from_measuring(report, tmp_path):
    device = {"name": "New GPU"}
    run = write(tmp_path / "run.json", [case("gemm", 100, work=GEMM)], device)
    assert "share" not in cases_in(report(run))[0]
    assert cases_in(report(run, "--peak", "fp32=4e13"))[0]["share"] == pytest.approx(0.25)
    blocks = report(run, "--peaks-from", write(tmp_path / "peaks.json", [case("best", 50, work=GEMM)], device))
    assert cases_in(blocks)[0]["share"] == pytest.approx(0.5)
    (peak,) = blocks["overview"]["sources"][0]["devices"][0]["peaks"]
    assert (peak["origin"], peak["source"]) == ("measured", "best")


def test_peaks_measured_on_another_device_are_refused(warpgauge, tmp_path):
    run = write(tmp_path / "run.json", [case("gemm", 100, work=GEMM)], {"name": "New GPU"})
    done = warpgauge("report", run, "--peaks-from", write(tmp_path / "h100.json", [case("best", 50, work=GEMM)]))
    assert (done.code, "on New GPU" in done.err) == (3, True)


def test_a_case_that_fits_the_cache_sets_no_measured_bandwidth(report, tmp_path):
    cases = [case("small", 1, work={"bytes": 1e7}), case("large", 1000, work={"bytes": 2e9})]
    blocks = report(write(tmp_path / "run.json", cases, {**H100, "l2_bytes": 50_000_000}))
    peaks = {peak["origin"]: peak["per_second"] for peak in blocks["overview"]["sources"][0]["devices"][0]["peaks"]}
    assert peaks == pytest.approx({"datasheet": 3e12, "measured": 2e12})


def test_results_are_never_replaced_by_the_page(warpgauge, tmp_path):
    first, second = (write(tmp_path / name, [case("a", 1)]) for name in ("1.json", "2.json"))
    before = first.read_bytes()
    assert [warpgauge("report", "-o", first, each).code for each in (first, second)] == [3, 3]
    assert first.read_bytes() == before


def test_bad_input_names_its_place_and_leaves_the_last_page(warpgauge, tmp_path):
    run = write(tmp_path / "run.json", [case("a", 1)])
    verdicts = warpgauge("compare", run, run, "--format", "json").json()
    (tmp_path / "saved.json").write_text(json.dumps(verdicts), encoding="utf-16")
    assert warpgauge("report", "saved.json").code == 0
    before = (tmp_path / "report.html").read_bytes()
    verdicts["rows"][0]["verdict"] = "FINE"
    (tmp_path / "saved.json").write_text(json.dumps(verdicts))
    done = warpgauge("report", "saved.json")
    assert (done.code, "saved.json: rows[0].verdict" in done.err) == (3, True)
    assert (tmp_path / "report.html").read_bytes() == before
