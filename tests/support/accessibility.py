"""What axe-core finds on a page, in both themes."""

from tests.support.needs import ROOT, missing

AXE = ROOT / "node_modules/axe-core/axe.min.js"
EXAMINE = ROOT / "tests/support/accessibility.js"


def problems(page, where):
    if not AXE.exists():
        missing("axe-core is not installed; run `npm ci`")
    if page.evaluate("typeof axe") == "undefined":
        page.evaluate(AXE.read_text())
    return [f"{where}: {problem}" for problem in page.evaluate(EXAMINE.read_text())]
