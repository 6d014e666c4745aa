"""Each file in results/, and the command that makes it from the repository's root."""

from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
RESULTS = ROOT / "results"

# These runs keep every launch, since the demo and the tests draw them. The others keep each round's mean.
WHOLE_RUNS = ["h100/histogram_even.json", "h100/mixed.json"]


def run(program: str, *benchmarks: str, rounds: int, launches: int = 8, options: str = "") -> str:
    chosen = [f"-b '{name}'" if "*" in name else f"-b {name}" for name in benchmarks]
    how = f"--min-rounds {rounds} --max-rounds {rounds} --launches {launches}"
    return " ".join(filter(None, ["warpgauge run", program, *chosen, options, how, "-o $FILE"]))


HISTOGRAM, GEMM, SPARSE, DGEMM, ATTENTION, CONV2D = (
    f"build/bin/bench_{name}" for name in ["histogram", "gemm", "sparse_igemm", "dgemm", "attention", "conv2d"]
)

# A command that has no $FILE prints its file.
COMMANDS = {
    "h100/histogram_even.json": run(HISTOGRAM, "histogram_even", rounds=4),
    "h100/histogram_more.json": run(HISTOGRAM, "histogram_range", "histogram_multi*", "histogram_off*", rounds=2),
    "h100/groupnorm.json": run("benchmarks/kernels/groupnorm.py", "groupnorm", rounds=4, launches=10),
    "h100/groupnorm_more.json": run("benchmarks/kernels/groupnorm.py", "groupnorm_off_grid", rounds=4, launches=10),
    "h100/groupnorm_cpp.json": run("build/bin/bench_groupnorm", rounds=6, launches=24),
    "h100/gemm.json": run(GEMM, "hgemm", "igemm", "igemm_scaled", rounds=12),
    "h100/gemm_more.json": run(GEMM, "hgemm_layouts", "*_random_*", rounds=2),
    "h100/sparse_igemm.json": run(SPARSE, "sparse_igemm", rounds=6),
    "h100/sparse_igemm_more.json": run(SPARSE, "sparse_igemm_*", "sparse_preparation", rounds=2),
    "h100/dgemm.json": run(DGEMM, "dgemm", "dgemm_random*", rounds=1),
    "h100/dgemm_more.json": run(DGEMM, "dgemm_layouts", "dgemm_update", rounds=3),
    "h100/dgemm_same_tile.json": run(
        DGEMM, "dgemm_same_tile", rounds=1, options=" ".join(f"--filter 'x{k}]'" for k in (32, 256, 2048, 16384))
    ),
    "h100/baselines.json": f"warpgauge baseline record $FILE {GEMM} {SPARSE} {DGEMM} --variant warpgauge"
    " -b hgemm -b igemm -b sparse_igemm -b dgemm_layouts --processes 3",
    "h100/attention.json": run(ATTENTION, "attention", rounds=6, launches=12),
    "h100/attention_more.json": run(ATTENTION, "attention_portable", "attention_random*", rounds=2),
    "h100/attention_older_cudnn.json": run(ATTENTION, "attention", rounds=3, launches=12),
    "h100/attention_errors.csv": "build/bin/attention_errors",
    "h100/conv2d.json": run(CONV2D, "conv2d", "conv2d_fused", "conv2d_resnet", rounds=4),
    "h100/conv2d_more.json": run(CONV2D, "conv2d_random*", rounds=2),
    "h100/calls_cpp.csv": "build/bin/bench_kernel_calls",
    "h100/calls_python.csv": "python3 benchmarks/calls/time_kernel_calls.py",
    "h100/mixed.json": "warpgauge run build/bin/bench_mixed -o $FILE",
    "h100/accuracy.csv": "python3 benchmarks/tool/time_tool.py accuracy",
    "h100/suite.csv": "python3 benchmarks/tool/time_tool.py suite",
    "h100/ab_itself.csv": "python3 benchmarks/tool/time_verdicts.py itself 30",
    "h100/ab_planted.csv": "python3 benchmarks/tool/time_verdicts.py planted 20 2 1%",
    "h100/ab_fine.csv": "python3 benchmarks/tool/time_verdicts.py planted 5 1 0.5%",
    "h100/power_cap.csv": "python3 benchmarks/tool/time_verdicts.py power_cap",
    "h100/printing_power_cap.csv": "python3 benchmarks/tool/time_verdicts.py printing_power_cap",
    "h100/tune.csv": "python3 benchmarks/tool/time_tune.py searches sgemm-deep transpose-small",
    "h100/python_agreement.csv": "python3 benchmarks/tool/time_python.py agreement",
    "h100/python_latency.csv": "python3 benchmarks/tool/time_python.py latency",
    "h100/peers": "python3 benchmarks/peers/time_peers.py -o $FILE",
    "host/cpu.json": "lscpu --json",
    "host/compiling.csv": "python3 benchmarks/tool/time_tool.py compiling",
    "host/verdict_calibration.csv": "build/bin/verdict_calibration 200000",
    "host/history_calibration.csv": "build/bin/history_calibration",
    "host/commands.csv": "python3 benchmarks/commands/time_commands.py",
    "host/formats.csv": "python3 benchmarks/commands/time_formats.py --megabytes 100",
    "host/formats_1gb.csv": "python3 benchmarks/commands/time_formats.py --megabytes 1000 --tries 2 --import-only",
    "host/browser.csv": "python3 benchmarks/commands/time_browser.py",
    "host/fleet.csv": "build/bin/fleet_simulation results/h100/{histogram,groupnorm,*gemm,attention,conv2d}*.json",
}


def command_for(name: str, file: str) -> str:
    """The shell's line that writes the file `name` to the path `file`."""
    command = COMMANDS[name]
    return command.replace("$FILE", file) if "$FILE" in command else f"{command} > {file}"
