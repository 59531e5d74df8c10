import io
import zipfile

import openpyxl
import pytest
from PIL import Image

from apps.previews import limits, pool, reading
from apps.previews.cache import Recent
from tests.previews import documents
from tests.previews.documents import refusal, repacked, saved

COMPOUND = b"\xd0\xcf\x11\xe0" + bytes(60)
LOCKED = f"/ID[<00><00>]/Encrypt<</Filter/Standard/V 1/R 2/P -4/O<{'11' * 32}>/U<{'22' * 32}>>>"
DOUBLINGS = "".join(f'<!ENTITY e{number + 1} "&e{number};&e{number};">' for number in range(40))
ENTITIES = f'<!DOCTYPE worksheet [<!ENTITY e0 "x">{DOUBLINGS}]><worksheet>&e40;</worksheet>'.encode()


def with_sheet(change):
    return repacked(saved(openpyxl.Workbook()), {"xl/worksheets/sheet1.xml": change})


@pytest.mark.parametrize(
    ("name", "make", "cause"),
    [
        ("a.xls", lambda: COMPOUND, "Excel's old format"),
        ("a.docx", lambda: COMPOUND, "old format, whatever its name"),
        ("a.xlsx", lambda: COMPOUND + "EncryptedPackage".encode("utf-16-le"), "password"),
        ("a.pdf", lambda: documents.pdf(["x"], trailer=LOCKED), "password"),
        ("a.pdf", lambda: b"%PDF-1.4 and no more", "damaged"),
        ("a.xlsx", lambda: documents.workbook()[:900], "damaged"),
        ("a.pptx", documents.memo, "is not what .pptx says"),
        ("a.png", lambda: b"text", "not a picture"),
        ("a.bin", lambda: bytes(range(256)), "not text"),
        ("a.docx", lambda: b"version https://git-lfs.github.com/spec/v1\n", "Git LFS pointer"),
        ("a.txt", lambda: bytes(limits.FILE_BYTES + 1), "larger than 30 MB"),
        ("a.xlsx", lambda: with_sheet(lambda _: bytes(limits.UNPACKED_BYTES)), "unpacks to more than 150 MB"),
        ("a.xlsx", lambda: with_sheet(lambda _: ENTITIES), "damaged"),
        ("a.xlsx", lambda: with_sheet(lambda _: b"<c></c>" * 500_001), "more than 500,000 cells"),
        ("a.png", lambda: saved(Image.new("1", (8000, 8000)), "PNG"), "more than 50,000,000 pixels"),
    ],
)
def test_a_refusal_names_its_cause(name, make, cause):
    assert cause in refusal(name, make())


@pytest.mark.parametrize("name", ["a.xlsx", "a.docx", "a.pptx"])
def test_a_zip_bomb_is_refused_unread_also_by_a_method_that_cannot_be_read_in_part(name):
    with zipfile.ZipFile(stream := io.BytesIO(), "w", zipfile.ZIP_BZIP2) as archive:
        archive.writestr("[Content_Types].xml", bytes(2**20))
        archive.filelist[0].file_size = 10
    assert "not packed as Office packs" in reading.read(name, stream.getvalue()).refusal


def test_a_file_past_the_time_limit_is_stopped_and_the_next_is_read(monkeypatch):
    monkeypatch.setattr(limits, "SECONDS", 1)
    merge = b'<mergeCells><mergeCell ref="A1:Z30000"/></mergeCells><pageMargins'
    assert "more than 1 s" in refusal(
        "slow.xlsx", with_sheet(lambda xml: xml.replace(b"<pageMargins", merge))
    )
    monkeypatch.undo()
    assert refusal("next.txt", b"after the slow one") == ""


def test_a_file_past_the_memory_limit_is_stopped_and_can_be_tried_again(monkeypatch):
    content = saved(Image.new("RGB", (2500, 2500)), "PNG")
    monkeypatch.setattr(limits, "MEMORY_BYTES", 32 * limits.MIB)
    assert "memory" in refusal("wide.png", content)
    monkeypatch.undo()
    assert refusal("wide.png", content) == ""


def test_a_worker_that_has_died_is_replaced():
    reading.read("first.txt", b"starts a worker")
    process = pool._idle.queue[-1].process
    process.kill()
    process.wait()
    assert refusal("second.txt", b"needs another") == ""


def test_content_is_read_once_and_its_key_opens_nothing_in_another_scope():
    preview = reading.read("a.txt", b"private", "mine")
    assert reading.read("renamed.txt", b"private", "mine") is reading.recall(preview.key, "mine") is preview
    assert reading.recall(preview.key, "yours") is None


def test_the_cache_drops_what_was_used_longest_ago():
    cache = Recent(10)
    cache.put("a", 1, 4)
    cache.put("b", 2, 4)
    cache.get("a")
    cache.put("c", 3, 4)
    assert [cache.get(key) for key in "abc"] == [1, None, 3]
