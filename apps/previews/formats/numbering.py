"""Word's automatic numbers, written into the text.

mammoth restarts a list after every interruption and numbers no headings, so "clause 3.2" would be
missing or, worse, be another clause.
"""

import io
import re
import zipfile
from typing import Any

from lxml import etree

from apps.previews.formats import package

W = "{http://schemas.openxmlformats.org/wordprocessingml/2006/main}"
_BODY, _NUMBERING, _STYLES = "word/document.xml", "word/numbering.xml", "word/styles.xml"
_ROMAN = ("", "i", "ii", "iii", "iv", "v", "vi", "vii", "viii", "ix")
_CHINESE = ("", *"一二三四五六七八九")


def _value(element: Any, path: str) -> str:
    found = None if element is None else element.find("/".join(W + tag for tag in path.split("/")))
    return "" if found is None else found.get(f"{W}val", "")


def _written(number: int, form: str) -> str:
    tens, units = divmod(number, 10)
    if not 0 < number < 100:
        return str(number)
    if form.endswith("Letter"):
        text = chr(ord("a") + (number - 1) % 26) * ((number + 25) // 26)
    elif form.endswith("Roman"):
        text = _ROMAN[tens].translate(str.maketrans("ivx", "xlc")) + _ROMAN[units]
    elif form.startswith(("chineseCounting", "japaneseCounting", "taiwaneseCounting")):
        text = (_CHINESE[tens].removeprefix("一") + "十" if tens else "") + _CHINESE[units]
    elif form.startswith("decimalEnclosedCircle") and number <= 20:
        text = chr(ord("①") + number - 1)
    else:
        text = str(number).zfill(2 if form == "decimalZero" else 1)
    return text.upper() if form.startswith("upper") else text


class _Counter:
    def __init__(self, numbering: Any, styles: Any) -> None:
        self.lists = {each.get(f"{W}numId"): each for each in numbering.findall(f"{W}num")}
        self.schemes = {each.get(f"{W}abstractNumId"): each for each in numbering.findall(f"{W}abstractNum")}
        self.styles = {each.get(f"{W}styleId"): each for each in styles.findall(f"{W}style")}
        self.counts: dict[str, dict[int, int]] = {}  # lists of one scheme count on from each other
        self.begun: set[tuple[str, int]] = set()

    def _setting(self, paragraph: Any, name: str) -> str:
        owner, style = paragraph, _value(paragraph, "pPr/pStyle")
        for _ in range(20):  # styles can be based on each other in a circle
            if (found := _value(owner, f"pPr/numPr/{name}")) or owner is None:
                return found
            owner = self.styles.get(style)
            style = _value(owner, "basedOn")
        return ""

    def label(self, paragraph: Any) -> str:
        """Empty for a paragraph with a bullet or no number."""
        list_id, depth = self._setting(paragraph, "numId"), int(self._setting(paragraph, "ilvl") or 0)
        scheme = _value(self.lists.get(list_id), "abstractNumId")
        if scheme not in self.schemes:
            return ""
        definitions = [*self.schemes[scheme].iter(f"{W}lvl"), *self.lists[list_id].iter(f"{W}lvl")]
        levels = {int(each.get(f"{W}ilvl")): each for each in definitions}
        restart = _value(self.lists[list_id].find(f"{W}lvlOverride[@{W}ilvl='{depth}']"), "startOverride")

        def start(level: int) -> int:
            return int(_value(levels.get(level), "start") or 0)

        counts = {level: count for level, count in self.counts.get(scheme, {}).items() if level <= depth}
        if restart and (list_id, depth) not in self.begun:
            counts[depth] = int(restart)
        else:
            counts[depth] = counts[depth] + 1 if depth in counts else start(depth)
        self.counts[scheme] = {level: start(level) for level in range(min(depth, 9))} | counts
        self.begun.add((list_id, depth))
        if _value(levels.get(depth), "numFmt") in ("", "bullet"):
            return ""
        legal = levels[depth].find(f"{W}isLgl") is not None

        def number(match: re.Match[str]) -> str:
            level = int(match[1]) - 1
            form = "decimal" if legal else _value(levels.get(level), "numFmt")
            return _written(counts.get(level, start(level)), form)

        return re.sub("%([1-9])", number, _value(levels[depth], "lvlText"))


def written_out(archive: zipfile.ZipFile, content: bytes) -> bytes:
    if not {_BODY, _NUMBERING, _STYLES} <= set(archive.namelist()):
        return content
    body = package.parse(archive.read(_BODY))
    counter = _Counter(package.parse(archive.read(_NUMBERING)), package.parse(archive.read(_STYLES)))
    for paragraph in list(body.iter(f"{W}p")):
        properties = paragraph.find(f"{W}pPr")
        if properties is None or properties.find(f"{W}rPr/{W}del") is not None:
            continue
        if label := counter.label(paragraph):
            # List 0 is Word's "no list", which also overrules the paragraph's style.
            etree.strip_elements(properties, f"{W}numPr")
            no_list = etree.SubElement(properties, f"{W}numPr")
            for tag in ("ilvl", "numId"):
                etree.SubElement(no_list, W + tag, {f"{W}val": "0"})
            properties.addnext(run := etree.Element(f"{W}r"))
            etree.SubElement(run, f"{W}t").text = f"{label} "
    with zipfile.ZipFile(stream := io.BytesIO(), "w") as copy:
        for name in set(archive.namelist()):
            copy.writestr(name, etree.tostring(body) if name == _BODY else archive.read(name))
    return stream.getvalue()
