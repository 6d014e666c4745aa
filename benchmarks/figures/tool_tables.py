"""The figures of Warpgauge itself. Each public function fills the placeholder of its name in page.md.in."""

from statistics import mean, median, stdev

from cells import between, number, percent, plain, table
from readers import Rows, grouped, rows, run, values


def gpu() -> str:
    header = run("h100/gemm.json")
    tools = header["toolchain"]
    return f"{header['devices'][0]['name']} with CUDA {tools['CUDA']} and driver {tools['driver']}"


def libraries() -> str:
    files = {"torch": "groupnorm", "cuSPARSELt": "sparse_igemm", "cuDNN": "attention"}
    torch, cusparselt, cudnn = (run(f"h100/{file}.json")["toolchain"][name] for name, file in files.items())
    return f"cuSPARSELt {cusparselt}, cuDNN {cudnn} and PyTorch {torch}"


def cpu() -> str:
    facts = {each["field"]: each["data"] for each in run("host/cpu.json")["lscpu"]}
    return f"{facts['CPU(s):']} virtual cores of an {facts['Model name:']}"


def measuring() -> str:
    def error(group: Rows) -> str:
        return between((float(row["read_us"]) - float(row["true_us"]) for row in group), "{:.2f}".format)

    timers = grouped("h100/accuracy.csv", "timer")
    suite = [float(group[0]["suite_s"]) for group in grouped("h100/suite.csv", "process").values()]
    cases = [values(group, "time_ns") for group in grouped("h100/suite.csv", "case").values()]
    long = max(stdev(each) / mean(each) for each in cases if mean(each) > 10e3)
    short = max(stdev(each) for each in cases if mean(each) <= 10e3)
    return table(
        ["", "Warpgauge"],
        [
            ["Kernels that spin for 2, 10 and 100 µs read longer by", f"{error(timers['cupti'])} µs"],
            ["The same with `--timer events`", f"{error(timers['events'])} µs"],
            [f"The mixed suite, start-up included: the median of {len(suite)} runs", f"{median(suite):.2f} s"],
            ["The longest of those", f"{max(suite):.2f} s"],
            ["The largest standard deviation between those runs, in cases above 10 µs", percent(long, 2)],
            ["The same in cases below", f"{short:.0f} ns"],
            *(
                [f"{row['task']} a small benchmark, against its bare kernel", f"{slower:.1f}x"]
                for row in rows("host/compiling.csv")
                for slower in [float(row["benchmark_s"]) / float(row["kernel_s"])]
            ),
        ],
    )


def python_latency() -> str:
    def row(each: dict[str, str]) -> list[str]:
        least, most = float(each["least_us"]), float(each["most_us"])
        returns = f"{float(each['returns_in_ms']):.0f}"
        return [each["function"], returns, between([least, most], "{:.2f}".format), percent(most / least - 1, 1)]

    return table(["Function", "Returns in, ms", "Reads, µs", "Apart"], map(row, rows("h100/python_latency.csv")))


def python_agreement() -> str:
    titles = ["Case", "From C++, µs", "From a script, µs", "From `measure`, µs"]
    return plain(titles, rows("h100/python_agreement.csv"), "{:.2f}".format)


def host_time_of_calls() -> str:
    def row(cpp: dict[str, str]) -> list[str]:
        ours, theirs = grouped("h100/calls_python.csv", "call")[cpp["call"]]
        times = [cpp["new_shape_us"], cpp["repeated_us"], ours["repeated_us"], theirs["repeated_us"]]
        return [f"`{cpp['call']}`", *times]

    titles = ["Call", "C++ on a new shape, µs", "C++, µs", "Python, µs", "PyTorch's call, µs"]
    return table(titles, map(row, rows("h100/calls_cpp.csv")))


def ab() -> str:
    def row(title: str, name: str) -> list[object]:
        tries = rows(name)
        unchanged, unsure = (int(sum(values(tries, each))) for each in ("unchanged", "unsure"))
        found = sum(each["found"] == each["slowed"] for each in tries) if int(tries[0]["slowed"]) else ""
        seconds = values(tries, "seconds")
        alarms = sum(each > 0 for each in values(tries, "alarms"))
        return [
            title,
            len(tries),
            found,
            alarms,
            f"{unsure} of {unchanged}",
            *map(number, [median(seconds), max(seconds)]),
        ]

    return table(
        [
            "`ab` on the mixed suite",
            "Tries",
            "Both found",
            "With a false alarm",
            "`UNSURE` rows",
            "Median, s",
            "Longest, s",
        ],
        [
            row("Against itself", "h100/ab_itself.csv"),
            row("With two more kernels that do 2% more work", "h100/ab_planted.csv"),
            row("The same with 1% more, and `--margin 0.5%`", "h100/ab_fine.csv"),
        ],
    )


def power_cap() -> str:
    gates = rows("h100/power_cap.csv") + rows("h100/printing_power_cap.csv")
    cells = ([row["gate"], f"`{row['verdict']}`", row["reason"]] for row in gates)
    return table(["`gate` on", "Verdict", "Reason"], cells, labels=3)


def simulated_verdicts() -> str:
    def row(title: str, group: Rows) -> list[str]:
        coverage = between(values(group, "coverage"), "{:.1%}".format)
        found = values([each for each in group if each["noise"] == "h100"], "found")
        return [title, percent(max(values(group, "alarms")), 1), coverage, percent(min(found), 1) if found else ""]

    designs = grouped("host/verdict_calibration.csv", "design")
    single = designs["single_runs"]
    return table(
        [
            "Design",
            "Suites with a false alarm",
            "Coverage of 95% intervals",
            "Twice the margin found, in an H100's noise",
        ],
        [
            row("`ab`", designs["ab"]),
            row("Three runs a side", designs["three_runs"]),
            row("One run a side, without the offsets", [each for each in single if each["noise"] != "offsets"]),
            row("One run a side, with the offsets", [each for each in single if each["noise"] == "offsets"]),
        ],
    )


def tuning() -> str:
    def row(space: str, searches: Rows) -> list[str]:
        first, seconds = searches[0], values(searches, "tune_s")
        exhaustive = float(first["exhaustive_s"])
        return [
            f"`{space}`",
            first["candidates"],
            first["within_1_percent"],
            str(len(searches)),
            number(exhaustive),
            between(seconds, "{:.2f}".format),
            between((each / exhaustive for each in seconds), percent),
            percent(max(values(searches, "behind_best")), 1),
        ]

    titles = [
        "Space",
        "Candidates",
        "Near the best",
        "Searches",
        "Exhaustive, s",
        "`tune`, s",
        "Share",
        "Behind the best",
    ]
    return table(titles, (row(*each) for each in grouped("h100/tune.csv", "space").items()))


def fleet_suite() -> str:
    row = rows("host/fleet.csv")[0]
    return f"{int(row['cases']):,} cases and {float(row['one_gpu_s']):.0f} s in all"


def fleet() -> str:
    def row(each: dict[str, str]) -> list[str]:
        shares = (percent(float(each[title])) for title in ("busy", "measuring"))
        return [each["offered"], each["timings"], number(float(each["seconds"])), each["taken"], *shares]

    titles = ["GPUs offered", "`--timings`", "Ends after, s", "GPUs taken", "Of those, busy", "Busy and past the start"]
    return table(titles, map(row, rows("host/fleet.csv")), labels=2)


def history() -> str:
    titles = ["Noise", "False change", "Placed, 1.5 SD", "Placed, 2 SD", "Placed, 10 SD", "Range holds a 2 SD step"]
    return plain(titles, rows("host/history_calibration.csv"), "{:g}%".format)
