"""What Office files share: a zip of XML parts, and the charts and diagrams in it."""

import io
import re
import zipfile
from html import escape
from typing import Any

from lxml import etree

from apps.previews import limits
from apps.previews.formats import number_formats
from apps.previews.formats.markup import table
from apps.previews.limits import NoPreview

_COMPOUND_FILE = b"\xd0\xcf\x11\xe0"


def unpack(content: bytes) -> zipfile.ZipFile:
    """The sizes that a deflated zip declares can be trusted: zipfile returns no more than they say."""
    if content.startswith(_COMPOUND_FILE):
        if "EncryptedPackage".encode("utf-16-le") in content:
            raise NoPreview("This file is protected by a password.")
        raise NoPreview("This file is in Office's old format, whatever its name says, and has no preview.")
    package = zipfile.ZipFile(io.BytesIO(content))
    members = package.infolist()
    limits.at_most(len(members), limits.PACKED_FILES, "parts")
    if sum(member.file_size for member in members) > limits.UNPACKED_BYTES:
        raise NoPreview(
            f"This file unpacks to more than {limits.UNPACKED_BYTES // limits.MIB} MB, the limit."
        )
    if any(member.flag_bits & 1 for member in members):
        raise NoPreview("This file is protected by a password.")
    if any(member.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED) for member in members):
        raise NoPreview("This file is not packed as Office packs its files, so its size cannot be told.")
    return package


def parse(xml: bytes) -> Any:
    return etree.fromstring(xml, etree.XMLParser(resolve_entities=False))


def parts(package: zipfile.ZipFile, pattern: str) -> list[Any]:
    return [parse(package.read(name)) for name in package.namelist() if re.fullmatch(pattern, name)]


def lines(element: Any) -> list[str]:
    """The text of each paragraph, in Word's markup or a drawing's."""
    found = (
        "".join(each.text or " " for each in paragraph.iter("{*}t", "{*}tab", "{*}br")).strip()
        for paragraph in element.iter("{*}p")
        if paragraph.find(".//{*}p") is None
    )
    return [line for line in found if line]


def paragraphs(element: Any) -> str:
    return "".join(f"<p>{escape(line)}</p>" for line in lines(element))


def chart(root: Any) -> str:
    """A chart's data, as one table for each run of series that share their categories."""
    titles = [" ".join(lines(title)) for title in root.iter("{*}title")]
    html = f"<h4>{escape(' · '.join(['Chart', *filter(None, titles)]))}</h4>"
    groups: dict[tuple[tuple[int, str], ...], list[tuple[str, dict[int, str]]]] = {}
    for number, series in enumerate(root.iter("{*}ser"), 1):
        name = series.findtext("{*}tx//{*}v") or series.findtext("{*}tx//{*}f") or f"Series {number}"
        categories = tuple(_points(series, "cat", "xVal").items())
        groups.setdefault(categories, []).append((name, _points(series, "val", "yVal")))
    for categories, columns in groups.items():
        labels = dict(categories)
        indexes = sorted(set(labels).union(*(values for _, values in columns)))
        rows = [
            [labels.get(at, str(at + 1)), *(values.get(at, "") for _, values in columns)] for at in indexes
        ]
        html += table([["", *(name for name, _ in columns)], *rows])
    return html


def _points(series: Any, *tags: str) -> dict[int, str]:
    points: dict[int, str] = {}
    for source in series.iterchildren(*("{*}" + tag for tag in tags)):
        code = source.findtext(".//{*}formatCode") or "General"
        for point in source.iter("{*}pt"):
            index, value = int(point.get("idx")), point.findtext("{*}v") or ""
            if point.getparent().tag.endswith(("numCache", "numLit")) and re.fullmatch(
                r"-?\d[\d.eE+-]*", value
            ):
                value = number_formats.shown(float(value), code)
            points[index] = f"{value} / {points[index]}" if index in points else value
        if not points and (cells := source.findtext(".//{*}f")):
            points[0] = cells  # no values were saved with the chart
    return points


def charts_and_diagrams(package: zipfile.ZipFile) -> str:
    html = "".join(map(chart, parts(package, r"\w+/charts/chart\d*\.xml")))
    diagrams = parts(package, r"\w+/diagrams/data\d*\.xml")
    return html + "".join(f"<h4>Diagram</h4>{paragraphs(diagram)}" for diagram in diagrams)
