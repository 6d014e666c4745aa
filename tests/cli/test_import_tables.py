"""Plain tables and Vega-Lite: which column is what, and when the user is asked."""

import json

import pytest
from imported import sample, show  # noqa: F401

# ruff: noqa: F811


@pytest.mark.parametrize(
    ("title", "variant", "seconds"),
    [
        ("Triton (ms)", "/Triton", 1.5e-3),
        ("Torch (Time (s))", "/Torch", 1.5),
        ("ours (FP16) [µs]", "/ours (FP16)", 1.5e-6),
        ("cub_ns", "/cub", 1.5e-9),
        ("time_s", "", 1.5),
        ("Latency (Milliseconds)", "", 1.5e-3),
        ("ns/op", "", 1.5e-9),
    ],
)
def test_a_title_states_the_unit(show, title, variant, seconds):
    assert show.times(f"S,NS,{title}\n3,4,1.5\n") == {f"table{variant}[S=3,NS=4]": seconds}


@pytest.mark.parametrize(
    ("title", "unit"),
    [("a (GB/s)", "GB/s"), ("a_tflops", "TFLOP/s"), ("a items_per_sec", "items/s"), ("a (Gbps)", "Gb/s")],
)
def test_a_rate_stays_a_rate_of_which_more_is_better(show, title, unit):
    case = show.cases(f"n,{title}\n8,1.5\n")["table/a[n=8]"]
    assert (case["time_s"], case["unit"], case["higher_is_better"]) == (None, unit, True)


@pytest.mark.parametrize(
    "text",
    [
        "n,time\n,us\n8,1.5\n",
        "n,time\n8,1.5 us\n",
        "n,time,unit\n8,1500,ns\n",
        "Results\n\n| n | time (us) |\n|--:|--:|\n| 8 | 1.5 |\n",
        ",n,time_us\n0,8,1.5\n",
        "# n,time_us\n8,1.5\n# made by,hand\n",
        "gpu,H100\ndriver,580\ncuda,13\n\nn,time_us\n8,1.5\n",
        '[{"n": 8, "time_us": 1.5}]',
    ],
)
def test_a_table_may_be_laid_out_in_other_ways(show, text):
    assert show.times(text) == {"table[n=8]": 1.5e-6}


def test_a_missing_unit_is_asked_for(show):
    text = "M,N,cuBLAS,Triton\n256.000000,8.000000,0.512345,0.623456\n512.000000,8.000000,1.712345,1.823456\n"
    assert "--unit" in show.refusal(text)
    assert show.cases(text, "--unit", "ms")["table/Triton[M=256,N=8]"]["time_s"] == pytest.approx(0.623456e-3)
    assert show.cases(text, "--unit", "TFLOPS")["table/cuBLAS[M=512,N=8]"]["is_reference"]


def test_series_with_round_results_are_still_series(show):
    assert show.times("n,a,b\n8,1.0,0.5\n", "--unit", "s") == {"table/a[n=8]": 1, "table/b[n=8]": 0.5}
    assert show.times("n,a,b\n8.0,0.5,4.0\n", "--unit", "s") == {"table/a[n=8]": 0.5, "table/b[n=8]": 4}


@pytest.mark.parametrize("text", ["n,p,a\n8,0.1,1.2345\n8,0.2,2.3456\n", "n,p,a\n8,1,12\n8,2,23\n"])
def test_a_column_that_may_be_a_parameter_is_asked_about(show, text):
    assert "--axes" in show.refusal(text, "--unit", "ms")
    assert len(show.cases(text, "--unit", "ms", "--axes", "n,p")) == 2
    assert len(show.cases(text, "--unit", "ms", "--values", "a")) == 2


@pytest.mark.parametrize(
    ("title", "values"), [("v", ["3.1", "3.10"]), ("delay_us", ["1", "2"]), ("d", ["0.015625", "0.5"])]
)
def test_rows_with_different_parameters_are_not_merged(show, title, values):
    text = f"{title},time_s\n" + "".join(f"{value},1.5\n" for value in values)
    assert list(show.cases(text)) == [f"table[{title}={value}]" for value in values]


def test_rows_that_differ_in_a_column_of_unknown_meaning_are_not_merged_unasked(show):
    text = "n,alpha,time_s\n8,0.12345,1\n8,0.54321,3\n"
    assert 'line 3, column "alpha"' in show.refusal(text)
    assert show.times(text, "--axes", "n") == {"table[n=8]": 2}


@pytest.mark.parametrize("title", ["max", "error", "link_gbps"])
def test_a_parameter_that_is_titled_like_a_result_is_not_merged_unasked(show, title):
    assert "--axes" in show.refusal(f"{title},time_s\n10,1.5\n20,2.5\n")


def test_a_parameter_is_not_taken_for_the_result_beside_it(show):
    assert list(show.cases("n,p,throughput\n8,0.1,12.5\n", "--unit", "GB/s")) == ["table/throughput[n=8,p=0.1]"]
    assert "--values" in show.refusal("n,speedup\n8,1.5\n", "--unit", "ms")


@pytest.mark.parametrize("gap", ["", "-", "n/a"])
def test_a_first_row_without_results_is_no_header(show, gap):
    assert show.times(f"name,time_s\na,{gap}\nb,2\n") == {"a": "skipped", "b": 2}


def test_a_small_table_above_a_larger_one_is_not_lost_unseen(show):
    assert "line 4" in show.refusal("n,time_ms\n1,2\n\nm,k,time_us\n1,2,3\n4,5,6\n")


def test_merging_on_request_is_noted(show):
    case = show.cases("n,k,time_s\n8,1,1\n8,2,3\n", "--axes", "n")["table[n=8]"]
    assert case["notes"] == ["joins rows that differ in k"]


def test_statistics_stand_beside_their_series(show):
    case = show.cases(sample("table.csv"))["sum[bins=2048,entropy=0.25]"]
    assert [each["busy"]["sd"] for each in case["rounds"]] == [2.5e-6] * 2
    assert {metric["name"]: metric["value"] for metric in case["metrics"]} == pytest.approx(
        {"max": 1300.5e-6, "GB/s": 9.5}
    )


def test_a_last_row_of_totals_is_no_case(show):
    assert list(show.cases("name,time_s\na,1\nb,2\nTotal,3\n")) == ["a", "b"]


def test_an_ambiguous_number_is_settled_by_its_neighbours_or_asked_about(show):
    assert show.times("name;time_s\na;1,234\nb;1,5\n") == {"a": 1.234, "b": 1.5}
    assert show.times("name;time_s\na;1,234\nb;1.5\n") == {"a": 1234, "b": 1.5}
    assert "--decimal" in show.refusal("name;time_s\na;1.234\n")
    assert show.times("name;time_s\na;1.234\n", "--decimal", "comma") == {"a": 1234}
    assert "line 3" in show.refusal("name;time_s\na;1,25\nb;1.5\n")


def test_a_chart_s_axis_title_is_not_taken_for_the_unit(show):
    chart = json.loads(sample("vega.json").replace("time_us", "perf"))
    chart["layer"][0]["encoding"]["y"]["axis"] = {"title": "Runtime (ms)"}
    assert "--unit" in show.refusal(json.dumps(chart))
    assert show.cases(json.dumps(chart), "--unit", "s", "--axes", "m")["table/b[m=2]"]["time_s"] == 7.5


def test_a_rival_without_rows_follows_from_a_column_of_speedups(show):
    rival = show.cases(sample("vega.json"), "--axes", "m", "--speedup", "speedup_vs_cublas")["table/cublas[m=2]"]
    assert (rival["time_s"], rival["is_reference"], len(rival["rounds"])) == (pytest.approx(3.75e-6), True, 1)


def test_an_option_that_names_no_column_lists_them(show):
    assert "the columns are n, time_s" in show.refusal("n,time_s\n1,2\n", "--axes", "m")
