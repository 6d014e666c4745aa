"""Opens reports in Chromium, with no network. A test that uses `open_report` is skipped where that is absent."""

import shutil

import pytest

DESKTOP = {"viewport": {"width": 1280, "height": 900}}
PHONE = {"viewport": {"width": 375, "height": 740}, "is_mobile": True, "has_touch": True}

MARKS = """(figure, type) => {
  const found = [];
  const visit = (mark) => mark.items.forEach((item) => {
    if (mark.marktype === type && mark.role === "mark") {
      const [left, top] = figure.view.origin();
      const x = left + 2 + (item.bounds.x1 + item.bounds.x2) / 2, y = top + 2 + (item.bounds.y1 + item.bounds.y2) / 2;
      found.push({ ...item.datum, at: { x, y }, fill: item.fill, shape: item.shape, drawn: item.text });
    }
    item.items?.forEach(visit);
  });
  visit(figure.view.scenegraph().root);
  return found;
}"""


def settle(page):
    page.evaluate("() => new Promise((done) => requestAnimationFrame(() => requestAnimationFrame(done)))")
    page.wait_for_function("() => document.querySelector('h1') && !document.querySelector('[aria-busy=true]')")


def marks(figure, kind="symbol"):
    """What a chart has drawn: each mark's datum, with its place `at` in the plot."""
    settle(figure.page)
    return figure.evaluate(MARKS, kind)


def click_mark(figure, mark):
    figure.locator(".plot").click(position=mark["at"])


def domain(figure, channel="x"):
    settle(figure.page)
    return figure.evaluate("(figure, channel) => figure.view.scale(channel).domain()", channel)


def names_in_table(page):
    return [text.splitlines()[0].strip() for text in page.locator(".table td.name").all_inner_texts()]


@pytest.fixture(scope="module")
def chromium():
    playwright = pytest.importorskip("playwright.sync_api", reason="it needs Playwright")
    program = shutil.which("chromium")
    if program is None:
        pytest.skip("it needs Chromium")
    with playwright.sync_playwright() as driver:
        browser = driver.chromium.launch(executable_path=program)
        yield browser
        browser.close()


@pytest.fixture
def open_report(chromium, warpgauge, tmp_path):
    """Writes a report and opens it. The test fails if the page logs anything, shows a dialog or asks for a file."""
    faults, contexts = [], []

    def call(*arguments, screen=DESKTOP, **options):
        file = tmp_path / f"report{len(contexts)}.html"
        done = warpgauge("report", *arguments, "-o", file)
        assert done.code == 0, done.err
        contexts.append(chromium.new_context(offline=True, **screen, **options))
        page = contexts[-1].new_page()
        page.on("console", lambda message: faults.append(message.text))
        page.on("pageerror", lambda error: faults.append(str(error)))
        page.on("dialog", lambda dialog: faults.append(dialog.message) or dialog.dismiss())
        own = (file.as_uri(), "data:", "blob:")
        page.on("request", lambda request: request.url.startswith(own) or faults.append(request.url))
        page.goto(file.as_uri())
        settle(page)
        return page

    yield call
    for context in contexts:
        context.close()
    assert not faults, faults
