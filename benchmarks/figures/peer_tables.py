"""Warpgauge beside NVBench and do_bench. Each public function fills the placeholder of its name in page.md.in."""

from statistics import median

from cells import between, number, table
from readers import Rows, grouped, rows, values


def _file(name: str) -> str:
    return f"h100/peers/{name}.csv"


def _spread(tool: str, setting: str, workloads: str) -> list[float]:
    group = grouped(_file("spread"), "tool", "setting", "workloads", "statistic")[
        f"{tool}, {setting}, {workloads}, mean"
    ]
    return values(group, "sd_percent")


def peer_versions() -> str:
    (machine,) = rows(_file("machine"))
    return f"NVBench from `cuda-bench` {machine['cuda-bench']} and Triton {machine['triton']}"


def peer_accuracy() -> str:
    def row(name: str, group: Rows) -> list[str]:
        return [name.removesuffix(", mean"), between(values(group, "error_us"), "{:.1f}".format)]

    groups = grouped(_file("accuracy"), "tool", "setting", "statistic")
    return table(["Tool and setting", "Error, µs"], (row(*each) for each in groups.items() if "median" not in each[0]))


def peer_suite() -> str:
    def row(each: dict[str, str]) -> list[str]:
        spread = _spread(each["tool"], each["setting"], each["workloads"])
        figures = [number(float(each["median_s"])), f"{median(spread):.2f}%", f"{max(spread):.2f}%"]
        return [f"{each['tool']}, {each['setting']}", each["workloads"], each["runs"], *figures]

    titles = ["Tool and setting", "Cases", "Runs", "Time, s", "Median spread", "Largest spread"]
    return table(titles, map(row, rows(_file("wall_time"))))


def peer_verdicts() -> str:
    def row(each: dict[str, str]) -> list[str]:
        shares = [
            ("comparisons_with_false_alarm", "comparisons"),
            ("undecided_rows", "unchanged_rows"),
            ("planted_found", "planted_rows"),
        ]
        names = [f"{each['tool']}, {each['setting']}", each["rule"], each["workloads"]]
        seconds = number(float(each["measuring_s_per_comparison"]))
        return [*names, seconds, *(f"{each[part]} of {each[whole]}" for part, whole in shares)]

    titles = ["Tool and setting", "Rule", "Cases", "Time, s", "With a false alarm", "Undecided rows", "2% found"]
    return table(titles, map(row, rows(_file("verdicts"))), labels=2)


def tool_headlines() -> str:
    def found(rule: dict[str, str]) -> str:
        return f"{rule['planted_found']} of {rule['planted_rows']}"

    settings = ["Warpgauge, run", "Warpgauge, quick run", "NVBench, entropy without batches", "Triton, do_bench"]
    errors = grouped(_file("accuracy"), "tool", "setting", "statistic")
    timed = grouped(_file("wall_time"), "tool", "setting")
    judged = grouped(_file("verdicts"), "tool", "setting")
    rules = [judged[setting][0] for setting in settings]  # the first is each tool's usual one
    first = [timed[setting][0] for setting in settings]
    spreads = [max(_spread(each["tool"], each["setting"], each["workloads"])) for each in first]
    accuracy = [errors[f"{setting.removesuffix(' without batches')}, mean"] for setting in settings]
    return table(
        ["", "Warpgauge", "Its quick run", "NVBench at its quickest", "Triton's `do_bench`"],
        [
            ["Error on a kernel of known length", *(f"{median(values(each, 'error_us')):.1f} µs" for each in accuracy)],
            [f"Time for {first[0]['workloads']} kernels", *(f"{float(each['median_s']):.2f} s" for each in first)],
            ["Largest spread between runs", *(f"{each:.1f}%" for each in spreads)],
            [
                "Comparisons with a false alarm",
                *(f"{r['comparisons_with_false_alarm']} of {r['comparisons']}" for r in rules),
            ],
            ["Slowdowns of 2% found", *map(found, rules)],
            ["The same with `--margin 1%`", *(found(judged[setting][1]) for setting in settings[:2]), "", ""],
        ],
    )
