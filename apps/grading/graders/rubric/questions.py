"""What the judge is asked about an `llm` item, and how its reply is read."""

import json
from collections.abc import Mapping
from dataclasses import dataclass
from functools import partial

from apps.tasks.rubrics import RubricItem

from ..judge import Question, Unusable
from ..quoting import quote
from .evidence import Evidence, files_of
from .options import RubricOptions

WRAPPING = " \t[]<>【】\"'`"  # some models put these round an id


@dataclass(frozen=True)
class Decision:
    passed: bool
    reason: str


def question_for(
    item: RubricItem, evidence: Mapping[str, Evidence], options: RubricOptions
) -> Question[Decision]:
    parts = [
        f"Item id: {json.dumps(item.id, ensure_ascii=False)}",
        f"Question:\n{item.question or item.description}",
        f"Anchor:\n{item.pass_anchor}",
        "Evidence:",
        *(_exhibit(name, evidence[name]) for name in files_of(item)),
        "That is all the evidence. Reply with the JSON object for this item.",
    ]
    messages = [
        {"role": "system", "content": options.prompt},
        {"role": "user", "content": "\n\n".join(parts)},
    ]
    parse = partial(read_decision, item.id)
    return Question(messages, parse, options.model, options.max_tokens, options.reasoning_effort)


def read_decision(item_id: str, reply: str) -> Decision:
    try:
        found = json.loads(reply[reply.index("{") : reply.rindex("}") + 1], strict=False)
    except (ValueError, RecursionError):
        raise Unusable("the reply was not the JSON that was asked for") from None
    if str(found.get("id")).strip(WRAPPING) != item_id.strip(WRAPPING):
        raise Unusable("the reply was not about the item")
    verdict, reason = str(found.get("verdict")).strip().lower(), found.get("reason")
    if verdict not in ("pass", "fail") or not isinstance(reason, str) or not reason.strip():
        raise Unusable("the reply lacked a verdict or a reason")
    return Decision(verdict == "pass", reason.strip())


def _exhibit(name: str, evidence: Evidence) -> str:
    if evidence.problem:
        return f"The file {name} {evidence.problem}."
    cut = f"\nThe last {evidence.cut:,} characters of {name} were cut off." if evidence.cut else ""
    return quote(evidence.text, name) + cut
