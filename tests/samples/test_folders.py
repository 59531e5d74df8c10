import io
import json
import re
import shutil
import time

import docx
import openpyxl
import pptx
import pypdfium2
import pytest
from openpyxl.utils import range_boundaries

from apps.tasks import sample_folders
from apps.tasks.folders import obtain
from apps.tasks.models import Task
from apps.tasks.samples import import_samples
from tests.support.needs import ROOT, shared

CREDIT, HOLD, LEAVE = (f"sample-general-{name}" for name in ("outage-credit", "vendor-hold", "annual-leave"))


@pytest.fixture
def stored(db):
    """Import the samples, and return the folders of the knowledge-work ones."""

    def stored():
        import_samples()
        return {task.pk: obtain(task) for task in Task.objects.filter(family="general_agent")}

    return stored


def test_each_has_a_language_and_an_industry(stored):
    assert {key: (each.task.language, each.task.category) for key, each in stored().items()} == {
        CREDIT: ("en", "Information systems"),
        HOLD: ("en", "Accounting, audit and tax"),
        LEAVE: ("zh", "Human resources"),
    }


def test_the_manifest_is_that_of_a_real_task_with_the_same_systems():
    path = shared("dataset/samples/general/s3k_0852_finance_insurance_en_t2_rl_008/manifest.json")
    real = json.loads(path.read_bytes())
    assert sample_folders.manifest(server["name"] for server in real["mcp_servers"]) == real


def test_folders_made_at_another_time_have_the_same_bytes(stored, settings):
    first = stored()
    time.sleep(2)  # a zip file's clock ticks every two seconds
    shutil.rmtree(settings.MIMO_HOME / "samples" / "general" / "envs")
    assert stored() == first


def test_only_a_sample_whose_source_changed_is_made_again(stored, settings, tmp_path):
    def inodes():
        return {key: (settings.MIMO_HOME / "samples/general/envs" / key).stat().st_ino for key in first}

    first = stored()
    before = inodes()
    settings.ASSETS_DIR = tmp_path
    source = shutil.copytree(ROOT / "data", tmp_path / "data") / "samples" / HOLD
    (source / "workspace/memos/README.txt").write_text("Changed")
    assert [key for key, folder in stored().items() if folder != first[key]] == [HOLD]
    assert [key for key, inode in inodes().items() if inode != before[key]] == [HOLD]


def test_the_documents_open_and_hold_their_text(stored):
    folders = stored()
    credit, leave = folders[CREDIT].files("workspace/"), folders[LEAVE].files("workspace/")
    page = pypdfium2.PdfDocument(credit["contracts/Tidewell/Service agreement.pdf"])[0]
    assert "• Below 99.5%: 10% of the monthly fee." in page.get_textpage().get_text_bounded()
    table = docx.Document(io.BytesIO(credit["contracts/Tidewell/Amendment 1.docx"])).tables[0]
    assert [cell.text for cell in table.rows[2].cells] == ["Below 99.8%", "15%"]
    slides = pptx.Presentation(io.BytesIO(leave["培训/离职结算要点.pptx"])).slides
    assert [slide.shapes.title.text for slide in slides] == ["离职结算要点", "核算步骤", "常见错误"]
    assert "把已撤销的申请算作已休" in slides[2].placeholders[1].text.splitlines()


def test_every_formula_has_its_true_value_cached(stored):
    def amount(book, sheet, reference):
        name, _, cells = reference.rpartition("!")
        left, top, right, bottom = range_boundaries(cells)
        return sum(map(sum, book[name or sheet].iter_rows(top, bottom, left, right, values_only=True)))

    checked = 0
    for folder in stored().values():
        for content in (data for name, data in folder.files().items() if name.endswith(".xlsx")):
            formulas, values = (openpyxl.load_workbook(io.BytesIO(content), data_only=v) for v in (0, 1))
            for cell in (c for sheet in formulas for row in sheet for c in row if c.data_type == "f"):
                sheet = cell.parent.title
                first, *less = re.sub(r"^=|SUM\(|\)", "", cell.value).split("-")
                expected = amount(values, sheet, first) - sum(amount(values, sheet, each) for each in less)
                assert values[sheet][cell.coordinate].value == expected
                checked += 1
    assert checked > 40
