import re
from dataclasses import dataclass

HEADING = re.compile(r"(#{1,6}) +(.+)")
FENCE = "```"


@dataclass
class Block:
    kind: str  # "heading", "paragraph" or "code"
    text: str
    level: int = 0


def parse(source):
    """Split a page into its blocks."""
    blocks = []
    paragraph = None
    lines = iter(source.splitlines())
    for line in lines:
        if line.startswith(FENCE):
            blocks.append(Block("code", "\n".join(_until_fence(lines))))
            paragraph = None
        elif match := HEADING.fullmatch(line.rstrip()):
            blocks.append(Block("heading", match[2], level=len(match[1])))
            paragraph = None
        elif not line.strip():
            paragraph = None
        elif paragraph:
            paragraph.text += " " + line.strip()
        else:
            paragraph = Block("paragraph", line.strip())
            blocks.append(paragraph)
    return blocks


def _until_fence(lines):
    for line in lines:
        if line.startswith(FENCE):
            return
        yield line
