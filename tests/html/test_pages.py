# ruff: noqa: F811  (the fixtures are imported)
import json
import math
import sys
from itertools import product
from xml.etree import ElementTree

import pytest
from browser import PHONE, chromium, click_mark, domain, marks, names_in_table, open_report, settle  # noqa: F401
from conftest import ROOT

sys.path.insert(0, str(ROOT / "tests/cli"))
from made_history import write_runs
from made_results import H100, case, write

MIXED = ROOT / "results/h100/mixed.json"
SIZES = [1024, 4096, 16384]


def scans(slower=1.0, **more):
    """Ours takes n/100 µs, and `slower` times that for F64 at the largest size. The vendor takes twice as long."""
    for kind, n in product(["F32", "F64"], SIZES):
        axes, work = {"type": kind, "n": str(n)}, {"bytes": n * 15000}
        factor = slower if (kind, n) == ("F64", SIZES[-1]) else 1
        yield case("scan", factor * n / 100, axes, variant="ours", work=work, **more)
        yield case("scan", n / 50, axes, variant="vendor", is_reference=True, work=work)


def series_in(figure, kind="symbol"):
    found = {}
    for mark in marks(figure, kind):
        found.setdefault(mark["series"], {})[mark["x"]] = mark["y"]
    return found


def test_a_run_opens_with_the_answer_and_its_sweep_switches_between_four_measures(open_report, tmp_path):
    page = open_report(write(tmp_path / "run.json", list(scans())))
    assert page.inner_text("h1") == "scan is 2.00× as fast as vendor"
    assert "50% of the hardware's limit" in page.inner_text(".lede")
    figure = page.locator("#sweeps figure").first
    assert series_in(figure)["ours"] == pytest.approx({n: n / 1e8 for n in SIZES})
    assert series_in(figure, "line")["roofline (memory)"] == pytest.approx({n: n / 2e8 for n in SIZES})
    looks = {(mark["fill"], mark["shape"]) for mark in marks(figure)}
    assert [len(set(each)) for each in zip(*looks, strict=True)] == [2, 2]
    for measure, value in [("Rate", 1.5e12), ("vs reference", 2), ("vs limit", 0.5)]:
        page.locator("#sweeps").get_by_role("button", name=measure).click()
        assert series_in(figure)["ours"] == pytest.approx(dict.fromkeys(SIZES, value))
    page.locator("#sweeps").get_by_role("button", name="vendor").click()
    assert list(series_in(figure)) == ["ours"]


def test_a_study_is_redrawn_along_m_n_k_with_bands_across_shapes(open_report, tmp_path):
    records = [
        {"schedule": name, "m": m, "n": n, "k": 8, "perf": m * m * n * scale, "gain": gain / scale, "intensity": m / n}
        for m, n in product([64, 128], repeat=2)
        for name, scale, gain in [("roofline", 1e-12, 3e-12), ("stream", 4e-12, 3e-12)]
    ]
    encoding = {"y": {"field": "perf", "type": "quantitative"}, "color": {"field": "schedule", "type": "nominal"}}
    (tmp_path / "study.json").write_text(json.dumps({"data": {"values": records}, "encoding": encoding}))
    page = open_report("study.json", "--axes", "m,n,k", "--unit", "s", "--speedup", "gain")
    figure = page.locator("#sweeps figure")
    (shared,) = [mark for mark in marks(figure) if (mark["series"], mark["x"]) == ("stream", 64 * 128)]
    small, large = 64 * 64 * 128 * 4e-12, 128 * 128 * 64 * 4e-12
    assert [shared[key] for key in ("low", "y", "high")] == pytest.approx([small, (small + large) / 2, large])
    assert (len(series_in(figure)), len(series_in(figure, "line")["roofline"])) == (2, 3)
    assert "25% of the hardware's limit" in page.inner_text(".lede")
    click_mark(figure, shared)
    assert names_in_table(page) == ["table/stream m=64 n=128 k=8", "table/stream m=128 n=64 k=8"]
    page.get_by_label("x axis").select_option("intensity")
    assert sorted(series_in(figure)["stream"]) == [0.5, 1, 2]


def test_a_chart_zooms_and_pans_by_wheel_drag_button_and_key(open_report, tmp_path):
    page = open_report(write(tmp_path / "run.json", list(scans())))
    figure = page.locator("#sweeps figure").first
    plot, whole = figure.locator(".plot"), domain(figure)

    def reach():
        low, high = domain(figure)
        return math.log(high / low) / math.log(whole[1] / whole[0])

    plot.hover()
    page.mouse.wheel(0, -1)
    assert domain(figure) == whole  # the wheel scrolls the page until the chart is clicked
    plot.click(position={"x": 120, "y": 20})
    page.mouse.wheel(0, -300)
    assert reach() < 0.9
    before = domain(figure)
    plot.drag_to(plot, source_position={"x": 300, "y": 20}, target_position={"x": 200, "y": 20})
    assert domain(figure)[0] > before[0]
    plot.press("0")
    assert domain(figure) == pytest.approx(whole)
    figure.get_by_label("Zoom in").click()
    assert reach() == pytest.approx(0.6)
    before = domain(figure)
    plot.press("ArrowLeft")
    assert (domain(figure)[0] < before[0], reach()) == (True, pytest.approx(0.6))


def test_a_chart_is_saved_as_a_spec_an_svg_and_a_png(open_report, tmp_path):
    page = open_report(write(tmp_path / "run.json", list(scans())))
    saved = {}
    for name in ("Spec", "SVG", "PNG"):
        with page.expect_download() as download:
            page.locator("#sweeps figure").first.get_by_role("button", name=name).click()
        saved[name] = download.value.path().read_bytes()
    spec = json.loads(saved["Spec"])
    assert ("vega-lite" in spec["$schema"], len(spec["data"]["values"])) == (True, 9)
    assert {"scan, type = F32", "ours", "vendor"} <= set(ElementTree.fromstring(saved["SVG"]).itertext())
    assert (saved["PNG"][:4], int.from_bytes(saved["PNG"][16:20])) == (b"\x89PNG", 1640)


def test_a_comparison_is_sorted_filtered_and_opened_by_keyboard(open_report, tmp_path):
    def kernels(registers):
        code = {"code": f"c{registers}", "instructions": 900, "spill_bytes": registers - 128, "registers": registers}
        return [{"name": "scan_tiles", "grid": [8], "block": [256], "calls": 1, "time_s": 1e-5, **code}]

    now = list(scans(1.2, kernels=kernels(168)))
    throttled = {"busy": {"mean": 1e-3}, "invalid": "throttled", "gpu": {"throttle": ["SwPowerCap"]}}
    now[-2]["rounds"] += [
        throttled,
        {"busy": {"samples_ns": [196000, 197000]}, "clock_mhz": 1980, "after_idle_s": 3e-4},
    ]
    old = write(tmp_path / "old.json", list(scans(kernels=kernels(128))))
    page = open_report(old, write(tmp_path / "new.json", now))
    assert page.inner_text("h1") == "1 case got slower"
    assert "registers 128 → 168" in page.inner_text("#changes .reasons")
    intervals, heat = page.locator("#changes figure").all()
    worst = marks(intervals)[0]
    assert worst["low"] < worst["x"] == pytest.approx(0.2, abs=0.001)
    (strong,) = [cell for cell in marks(heat, "rect") if not cell["isFaint"]]
    click_mark(heat, strong)
    assert names_in_table(page) == ["scan/ours type=F64 n=16384", "scan/vendor type=F64 n=16384"]
    page.get_by_role("button", name="✕").press("Enter")

    page.keyboard.type("ours f32")
    page.get_by_role("button", name="New", exact=True).press("Enter")
    assert names_in_table(page) == [f"scan/ours type=F32 n={n}" for n in reversed(SIZES)]
    page.get_by_label("Filter cases").fill("")
    page.locator("#cases .controls").get_by_role("button", name="SLOW").press("Enter")
    row = page.locator("#cases tbody button")
    row.press("Enter")
    text = page.inner_text("dialog")
    for fact in ("7 valid of 8", "1980 MHz", "SwPowerCap in 1 of 1", "after idling", "spread", "registers 128 → 168"):
        assert fact in text
    assert "code c128 → c168" in page.inner_text("dialog .kernel")
    assert "spills 0 → 40 bytes" in page.inner_text("dialog .cause >> nth=-1")
    rounds, distribution = page.locator("dialog figure").all()
    assert (len(marks(rounds)), sum(bar["share"] for bar in marks(distribution, "rect"))) == (14, 1)
    page.keyboard.press("Escape")
    assert row.evaluate("(button) => button === document.activeElement")


def test_a_saved_comparison_is_shown_as_it_was_judged(open_report, warpgauge, tmp_path):
    old = write(tmp_path / "old.json", [case("a", 100), case("gone", 1)])
    new = write(tmp_path / "new.json", [case("a", 104), case("born", 1)])
    (tmp_path / "verdicts.json").write_text(warpgauge("compare", old, new, "--margin", "9%", "--format", "json").out)
    page = open_report("verdicts.json")
    assert page.inner_text("h1") == "1 case went missing"
    click_mark(page.locator("#changes figure"), marks(page.locator("#changes figure"))[0])
    assert "margin 9.0%" in page.inner_text("dialog")


def test_the_roofline_labels_its_peaks_and_guesses_none(open_report, tmp_path):
    page = open_report(MIXED)
    captions = [mark["drawn"] for mark in marks(page.locator("#limits figure"), "text")]
    assert "datasheet: 1.07 PFLOP/s, 3.35 TB/s" in captions[0]
    assert "best measured" in captions[1]

    work = {"flops": 1e9, "precision": "fp32", "bytes": 1e6}
    page = open_report(write(tmp_path / "run.json", [case("gemm", 100, work=work)], {"name": "New GPU"}))
    assert "Its peaks are unknown" in page.inner_text("#limits")
    assert "%" not in page.inner_text(".answer")


def test_a_history_shows_its_step_at_the_commit(open_report, warpgauge, tmp_path):
    times = {"scan": [100] * 12 + [110] * 8, "copy": [50] * 20}
    warpgauge("history", "add", *write_runs(tmp_path, times, driver=lambda index: "570" if index < 12 else "580"))
    page = open_report("warpgauge.db")
    assert page.inner_text("h1") == "1 case got slower in c011..c012"
    assert "driver: 570 → 580" in page.inner_text("#history")
    figure = page.locator("#history figure")
    assert [(mark["x"], mark["to"]) for mark in marks(figure, "rect")] == [(11, 12)]
    page.locator("#trends").get_by_role("button", name="copy").click()
    assert len(marks(page.locator("dialog figure"))) == 20


@pytest.mark.parametrize("name", ["</script><img src=x onerror=alert(1)><!--'\"\\\u2028", "constructor"])
def test_a_hostile_name_stays_text_everywhere(open_report, warpgauge, tmp_path, name):
    def run(file, slower, day):
        about = {"work": {"flops": 1e9, "bytes": 1e6, "precision": name}, "facts": {name: name}, "notes": [name]}
        about["kernels"] = [{"name": name, "calls": 1, "time_s": 1e-5}]
        about["metrics"] = [{"name": name, "value": 1, "unit": name}]
        cases = [
            case(name, n * slower, {name: value, "n": str(n)}, variant=variant, is_reference=variant == name, **about)
            for value, n, variant in product([name, "b"], [100, 200], [name, "ours"])
        ]
        head = {"commit": name, "toolchain": {name: name + day}, "notes": [name], "date": f"2026-01-0{day}"}
        return write(tmp_path / file, cases, {**H100, "name": name}, **head)

    files = [run(f"{day}.json", 1 if day < 5 else 2, str(day)) for day in range(1, 9)]
    warpgauge("history", "add", *files)
    for inputs in ([files[0], files[-1], "warpgauge.db"], [files[0]]):
        page = open_report(*inputs, "--title", name)
        figure = page.locator("#sweeps figure").first
        figure.scroll_into_view_if_needed()
        figure.locator(".plot").hover(position=marks(figure)[0]["at"])
        assert page.locator(".tooltip").is_visible()
        page.locator("#cases tbody button").first.click()
        settle(page)
        assert page.text_content("dialog h2").startswith(name + "/")
        assert page.text_content(".eyebrow span") == name
        assert page.locator("img").count() == 0


def test_a_phone_needs_no_sideways_scrolling_and_the_theme_reaches_the_charts(open_report, tmp_path):
    old, new = write(tmp_path / "old.json", list(scans())), write(tmp_path / "new.json", list(scans(1.2)))
    page = open_report(old, new, screen=PHONE, color_scheme="dark")
    widest = (
        "() => Math.max(...[...document.querySelectorAll('html, .scroll, dialog')].map((each) => each.scrollWidth))"
    )
    assert page.evaluate(widest) <= PHONE["viewport"]["width"]
    figure = page.locator("#changes figure").first
    dark = marks(figure)[0]["fill"]
    page.get_by_label("Switch between light and dark").tap()
    assert marks(figure)[0]["fill"] != dark
    page.locator("#cases tbody button").first.tap()
    settle(page)
    assert page.evaluate(widest) <= PHONE["viewport"]["width"]


def test_a_table_of_rates_names_its_fastest_column_and_may_start_at_zero(open_report, tmp_path):
    (tmp_path / "rates.csv").write_text("size,torch (GB/s),triton (GB/s)\n0,10,15\n64,20,30\n")
    page = open_report("rates.csv")
    assert page.inner_text("h1") == "triton is 1.50× as fast as torch"
    assert series_in(page.locator("#sweeps figure"))["torch"] == {0: 10, 64: 20}


def test_a_run_without_figures_says_what_went_wrong(open_report, tmp_path):
    broken = {**case("scan", 1), "status": "failed", "reason": "illegal address", "rounds": []}
    page = open_report(write(tmp_path / "run.json", [broken]))
    assert page.inner_text("h1") == "1 case failed"
    page.locator("#cases tbody button").click()
    assert "illegal address" in page.inner_text("dialog")
    assert open_report(write(tmp_path / "none.json", [])).inner_text("h1") == "Nothing was measured"
