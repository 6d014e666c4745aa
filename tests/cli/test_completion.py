import pytest
from conftest import execute


@pytest.mark.parametrize(
    ("typed", "offered"),
    [
        ("com", ["compare"]),
        ("baseline ''", ["record", "accept"]),
        ("run ./bench --mo", ["--mode"]),
        ("show run --det", ["--details"]),
        ("show ''", []),
    ],
)
def test_bash_completes_commands_and_their_options(warpgauge, typed, offered):
    ask = (
        f'COMP_WORDS=(warpgauge {typed}); COMP_CWORD=$((${{#COMP_WORDS[@]}} - 1)); _warpgauge; echo "${{COMPREPLY[*]}}"'
    )
    assert execute("bash", "-c", warpgauge("--completion", "bash").out + ask).out.split() == offered


def test_an_unknown_shell_is_bad_usage(warpgauge):
    assert warpgauge("--completion", "csh").code == 3
