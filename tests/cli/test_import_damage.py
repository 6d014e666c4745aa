"""Files as people save them give the same result; damaged ones are refused and never misread."""

import csv
import io
import json
import random
import re

import pytest
from imported import EXPECTED, sample, show  # noqa: F401

# ruff: noqa: F811

TABLES = [name for name in EXPECTED if name.endswith(".csv")]
DOCUMENTS = [name for name in EXPECTED if name.endswith(".json")]

SAVINGS = {
    "a byte-order mark": lambda text: text.encode("utf-8-sig"),
    "CRLF": lambda text: text.replace("\n", "\r\n"),
    "CR": lambda text: text.replace("\n", "\r"),
    "UTF-16": lambda text: text.replace("\n", "\r\n").encode("utf-16"),
    "big-endian UTF-16": lambda text: ("\ufeff" + text).encode("utf-16-be"),
    "blank lines": lambda text: text.replace("\n", "\n\n"),
    "a title": lambda text: "Nightly results, second try\n[INFO] started\n\n" + text,
    "much program output": lambda text: "step 1 of many is done\n" * 3000 + text,
    "a code fence": lambda text: f"```\n{text}```\n",
    "no last line end": lambda text: text.rstrip("\n"),
}


@pytest.mark.parametrize("saving", SAVINGS)
def test_how_a_file_was_saved_changes_nothing(show, saving):
    for name, expected in EXPECTED.items():
        assert show.times(SAVINGS[saving](sample(name))) == expected, name


def resaved(text, delimiter, change=lambda cell: cell):
    out = io.StringIO()
    csv.writer(out, delimiter=delimiter).writerows(map(change, row) for row in csv.reader(io.StringIO(text)))
    return out.getvalue()


def with_decimal_comma(cell):
    return cell.translate(str.maketrans(".,", ",.")) if re.fullmatch(r"[\d.,]+(e-\d+)?", cell) else cell


@pytest.mark.parametrize("name", TABLES)
def test_a_spreadsheet_s_delimiter_and_decimal_mark_change_nothing(show, name):
    assert show.times(resaved(sample(name), "\t")) == EXPECTED[name]
    assert show.times(resaved(sample(name), ";", with_decimal_comma)) == EXPECTED[name]


@pytest.mark.parametrize(
    "name", ["ncu-long.csv", "ncu-summary.csv", "nsys-summary.csv", "nsys-trace.csv", "cutlass.csv"]
)
@pytest.mark.parametrize("case", [str.upper, str.lower])
def test_the_letter_case_of_a_tool_s_titles_changes_nothing(show, name, case):
    text = re.sub(r"(?m)^.*(Name|Runtime,).*$", lambda line: case(line[0]), sample(name))
    assert show.times(text) == EXPECTED[name]


@pytest.mark.parametrize("name", TABLES)
def test_files_that_were_joined_give_repetitions(show, name):
    assert show.times(sample(name) + sample(name)) == EXPECTED[name]


@pytest.mark.parametrize("name", ["nvbench.json", "google.json", "pytest.json", "timing.json", "baselines.json"])
def test_the_order_of_keys_changes_nothing(show, name):
    assert show.times(json.dumps(json.loads(sample(name)), sort_keys=True)) == EXPECTED[name]


def test_text_copied_from_a_page_or_a_terminal_changes_nothing(show):
    text = sample("compare.md").replace(" ", "\u00a0").replace("I8", "\x1b[32mI8\x1b[0m")
    assert show.times(text) == EXPECTED["compare.md"]


@pytest.mark.parametrize("bad", ["-1.5", "NaN", "Infinity", "1e999"])
@pytest.mark.parametrize(
    ("name", "time", "place"),
    [
        ("nvbench.json", "2e-05", "benchmarks[0].states[0].summaries[2].data[0].value"),
        ("nvbench.csv", "3.5e-05", 'line 4, column "GPU Time (sec)"'),
        ("compare.md", "11.636", 'line 8, column "Ref Time"'),
        ("google.json", '(?<="real_time": )7', "benchmarks[6].real_time"),
        ("google.csv", r"12\.5", 'line 4, column "real_time"'),
        ("pytest.json", "0.003", "benchmarks[0].stats.data[1]"),
        ("timing.json", "54.0", "runs[1].profiles[1].total_time_us"),
        ("baselines.json", r"0\.6", "kernels.ref/gemm.cu.64_64.ms"),
        ("ncu-long.csv", r"2\.50", 'line 8, column "Metric Value"'),
        ("ncu-raw.csv", "4.500000", 'line 4, column "gpu__time_active.avg"'),
        ("nsys-summary.csv", "1500.5", 'line 7, column "Avg (ns)"'),
        ("nsys-trace.csv", "5000", 'line 5, column "Duration (ns)"'),
        ("cutlass.csv", "0.0625", 'line 7, column "Runtime"'),
        ("triton.csv", "0.008610", 'line 3, column "Triton (ms)"'),
        ("vega.json", r"3\.5", 'datasets.sweep[1], column "time_us"'),
    ],
)
def test_a_negative_or_non_finite_time_is_refused_with_its_place(show, name, time, place, bad):
    message = show.refusal(re.sub(time, bad, sample(name)))
    assert place in message or (bad == "1e999" and "line" in message)


@pytest.mark.parametrize("name", DOCUMENTS)
def test_json_that_is_cut_short_is_refused(show, name):
    text = sample(name).rstrip()
    for length in random.Random(1).sample(range(20, len(text)), 8):
        assert "line" in show.refusal(text[:length])


@pytest.mark.parametrize("name", [name for name in TABLES if name != "table.csv"] + ["compare.md"])
def test_a_table_that_is_cut_short_gives_no_figure_that_its_whole_rows_lack(show, name):
    def figures(outcome):
        cases = outcome.json()["cases"] if outcome.code == 0 else []
        return {case["time_s"] for case in cases} - {None}

    text = sample(name)
    last_row = text.rindex("\n", 0, text.rindex(",") if "," in text else len(text))
    whole = set().union(*(figures(show(text[: end.end()])) for end in re.finditer("\n", text)))
    for length in random.Random(1).sample(range(len(text)), 10) + list(range(last_row, len(text), 3))[:20]:
        outcome = show(text[:length])
        assert outcome.code in (0, 3)
        assert figures(outcome) <= whole, text[:length]


def test_a_table_cut_within_its_last_number_is_refused(show):
    assert "cut short" in show.refusal("n,time_ms\n1,0.250\n2,0.500\n3,12")


@pytest.mark.parametrize("name", EXPECTED)
def test_random_damage_gives_valid_results_or_a_refusal(show, name):
    chance = random.Random(name)
    for _ in range(12):
        content = bytearray(sample(name).encode())
        for _ in range(chance.randint(1, 3)):
            at = chance.randrange(len(content))
            content[at : at + chance.randint(0, 9)] = chance.choice(
                [b"", b",", b'"', b"\n", b"-", b"\xff", b"e99", b"}"]
            )
        outcome = show(bytes(content))
        assert outcome.code == 3 and "input: " in outcome.err or show(outcome.out).code == 0, content  # noqa: PT018


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("", "empty"),
        (" \r\n", "empty"),
        ("Just some prose.\nAnd more.\n", "neither JSON nor a table"),
        (b"\x1f\x8b\x08\x00\x00\x01", "not a text file"),
        (b"\xff\xfen\x00,", "cut short"),
        ('{"other": 1}', "no results in a format"),
        ('{"benchmarks": [{"id": 1}]}', "benchmarks[0]: no results in a format"),
        ('{"a":' * 101 + "1" + "}" * 101, "Nested over 100"),
        ("n,time_ms\n1,2\n3\n4,5\n", "line 3: the header has 2 cells and this row has 1"),
        ('n,time_ms\n1,2\n"3,4\n', "line 3: a quote is never closed"),
        ("Kernel Name,Metric Name,a__b\n", "no results"),
        ("n,n,time_ms\n1,2,3\n", 'two columns are titled "n"'),
        ('a,b,time_ms\n"1,b=2",3,4\n1,"2,b=3",4\n', "two different cases"),
        (",".join(f"c{i}" for i in range(300)) + ",time_ms\n" + "1," * 300 + "1\n", "limit of 256 axes"),
        (",".join(f"c{i}" for i in range(20000)) + "\n" + "1," * 19999 + "1\n", "limit of 16384 columns"),
    ],
    ids=lambda value: str(value)[:20],
)
def test_what_is_no_results_file_or_is_past_a_limit_is_refused(show, content, message):
    assert message in show.refusal(content)


def test_a_file_past_the_size_limit_is_refused_unread(warpgauge, tmp_path):
    with (tmp_path / "huge").open("wb") as sparse:
        sparse.truncate(3 << 30)
    outcome = warpgauge("show", "huge")
    assert (outcome.code, "limit of 2 GiB" in outcome.err) == (3, True)
