"""Usage: embed.py OUTPUT.cpp

Joins the files of page/ and the chart library into one HTML template, as C++ source. The scripts stay separate
modules: an import map serves each from a data URL, under its path below page/script/.
"""

import base64
import html
import importlib
import json
import re
import sys
from pathlib import Path

PAGE = Path(__file__).parent / "page"


def import_map() -> str:
    urls = {
        file.relative_to(PAGE / "script").as_posix(): "data:text/javascript;charset=utf-8;base64,"
        + base64.b64encode(file.read_bytes()).decode()
        for file in sorted((PAGE / "script").rglob("*.js"))
    }
    return json.dumps({"imports": urls}, indent=0)


def chart_library() -> str:
    bundle: str = importlib.import_module("vl_convert").javascript_bundle("window.vegaEmbed = vegaEmbed;")
    if re.search(r"</script|<!--", bundle, re.IGNORECASE):
        sys.exit("this vl-convert-python's bundle cannot stand inside a script element; install version 1.9")
    return bundle


def main(output: str) -> None:
    parts = {
        "style": "".join(file.read_text("utf-8") for file in sorted((PAGE / "style").glob("*.css"))),
        "notices": html.escape((PAGE / "NOTICES.txt").read_text("utf-8")),
        "library": chart_library(),
        "modules": import_map(),
    }
    head, tail = (
        re.sub(r"\{\{(\w+)\}\}", lambda slot: parts[slot[1]], half)
        for half in (PAGE / "page.html").read_text("utf-8").split("{{data}}")
    )
    Path(output).write_text(
        '#include "html/template.hpp"\n\nusing namespace std::string_view_literals;\n'
        f'const std::string_view wg::html::before_data = R"warpgauge({head})warpgauge"sv;\n'
        f'const std::string_view wg::html::after_data = R"warpgauge({tail})warpgauge"sv;\n',
        "utf-8",
    )


if __name__ == "__main__":
    main(*sys.argv[1:])
