"""Measure the console against its targets. docs/performance.md gives the methods."""

import argparse
import json
import os
import sys
import tempfile
from importlib import import_module

import django

from benchmarks.results import CannotRun

# A result's name, and the function that measures it. One function may measure several.
BENCHMARKS = {
    "echo": "terminal.echo",
    "throughput": "terminal.throughput",
    "echo-under-load": "crowd.echo_under_load",
    "start": "episode.start_speed",
    "submit": "episode.submit_speed",
    "import-time": "catalogue.import_speed",
    "import-memory": "catalogue.import_speed",
    "search": "catalogue.search_speed",
    "search-postgres": "catalogue.postgres_search_speed",
    "systems-start": "systems.start_speed",
    "tool-call": "systems.call_speed",
    "music-grading": "music.grading_speed",
    "music-scaling": "music.scaling",
    "review-next": "review.vote_speed",
    "health": "health.page_speed",
}


def main() -> int:
    parser = argparse.ArgumentParser(prog="scripts/bench", description=__doc__)
    parser.add_argument("names", nargs="*", metavar="NAME", help=f"of {', '.join(BENCHMARKS)}; default: all")
    parser.add_argument("--json", action="store_true", help="print one object per line")
    options = parser.parse_args()
    if unknown := set(options.names) - set(BENCHMARKS):
        parser.error(f"there is no benchmark {', '.join(sorted(unknown))}")
    names = options.names or list(BENCHMARKS)
    all_met = True
    with tempfile.TemporaryDirectory() as home:
        os.environ.update(MIMO_HOME=home, DJANGO_SETTINGS_MODULE="mimo_site.settings")
        django.setup()
        for place in dict.fromkeys(BENCHMARKS[name] for name in names):
            module, function = place.split(".")
            try:
                for result in getattr(import_module(f"benchmarks.{module}"), function)():
                    if result["name"] in names:
                        all_met &= result["met"]
                        line = json.dumps(result, ensure_ascii=False) if options.json else _line(result)
                        print(line, flush=True)
            except CannotRun as reason:
                all_met = False
                missing = ", ".join(name for name in names if BENCHMARKS[name] == place)
                print(f"Not run: {missing}. {reason}", file=sys.stderr, flush=True)
    return 0 if all_met else 1


def _line(result: dict[str, object]) -> str:
    verdict = "met" if result["met"] else "MISSED"
    return "{name:<14} {value} {unit} (target {target}: {verdict})  {detail}".format(
        verdict=verdict, **result
    )


if __name__ == "__main__":
    raise SystemExit(main())
