from tests.browser.desk import Desk
from tests.support.needs import ROOT, missing


def sit_down(page, solver):
    """The solver's episode, in the browser."""
    if not (ROOT / "static" / "dist" / "general.js").exists():
        missing("The browser's scripts are not built; run `npm ci && npm run build`")
    url = solver.console.url
    page.context.add_cookies([{"name": n, "value": v, "url": url} for n, v in solver.http.cookies.items()])
    page.goto(url + solver.episode)
    return Desk(page)
