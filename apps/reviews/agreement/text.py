"""A report for a terminal."""

from collections.abc import Iterator

from apps.reviews.agreement import wording
from apps.reviews.agreement.cases import BLIND, EXAMPLES, ITEM_GAPS, PICKED, RANDOM, SETTLED, VOTE_GAPS
from apps.reviews.agreement.figures import Figures


def lines(report: Figures) -> Iterator[str]:
    samples = (
        {EXAMPLES: report[EXAMPLES]}
        if EXAMPLES in report
        else {RANDOM: report, PICKED: report["hand_picked"]}
    )
    for which, sample in samples.items():
        for kind, blind, settled in (
            ("rubric verdicts", sample, sample[SETTLED]),
            ("music", sample["music"], sample[SETTLED]["music"]),
        ):
            views = {BLIND: blind} | ({SETTLED: settled} if any(blind["causes"].values()) else {})
            for view, figures in views.items():
                if figures["items"]:
                    yield f"{wording.SAMPLES[which]}, {kind}, {wording.VIEWS[view].lower()}"
                    yield from (f"  {line}" for line in _kind(figures, view))
                    yield ""


def _kind(figures: Figures, view: str) -> Iterator[str]:
    yield f"Items: {figures['items']:,}. Set against the judge: {figures['compared']:,}. Intervals are 95%."
    for name in wording.measures_of(figures):
        value, basis = wording.measure(figures, name)
        yield f"{wording.MEASURES[name]:<21}{value:>7}  {basis}"
    for row, cells in figures["confusion"].items():
        yield f"{row}: {', '.join(f'{name} {count:,}' for name, count in cells.items())}".replace("_", " ")
    for by, key in wording.GROUPINGS.items():
        for value, group in figures[key].items():
            each = (
                "{} {} ({})".format(wording.MEASURES[name], *wording.measure(group, name))
                for name in wording.measures_of(group)
            )
            yield f"{by.title()} {value!r}: {'; '.join(each)}"
    for name, row in (figures["reward"] or {}).items():
        if name != "no_reward" and row["submissions"]:
            yield (
                f"{wording.REWARDS[name]} ({row['submissions']:,}): reward {row['judge']:.3f} by the judge, "
                f"{row['people']:.3f} by people; "
                f"{row['reviewed_items']:,} of {row['judged_items']:,} items reviewed"
            )
    for what, reasons in (("votes", VOTE_GAPS), ("items", ITEM_GAPS)):
        counts = figures[f"{what}_left_out"]
        yield from (f"Left out, {what} {reasons[name]}: {count:,}" for name, count in counts.items() if count)
    if view == SETTLED:
        yield from (f"{wording.cause(name)}: {count:,}" for name, count in figures["causes"].items() if count)
