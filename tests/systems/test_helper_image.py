import pytest

from apps.sandboxes import helper_image as image
from apps.sandboxes.errors import SandboxError
from apps.sandboxes.scratch import scratch
from tests.systems.conftest import LIMITS

DOCUMENTS = """
import docx, fitz, openpyxl, pptx, requests
pdf = fitz.open()
pdf.new_page().insert_text((50, 50), "paid")
print(fitz.open(stream=pdf.tobytes())[0].get_text().strip())
docx.Document().save("a.docx"), openpyxl.Workbook().save("a.xlsx"), pptx.Presentation().save("a.pptx")
"""


def test_the_image_reads_and_writes_documents(helper_image, transactional_db):
    with scratch(helper_image, LIMITS) as box:
        ran = box.run(["python", "-c", DOCUMENTS])
    assert (ran.exit_code, ran.output) == (0, b"paid\n"), ran.errors


def test_a_built_image_needs_neither_a_build_nor_its_packages(helper_image, settings, tmp_path):
    settings.MIMO_CACHE_DIR = tmp_path
    stages = []
    image.ensure(stages.append)
    assert (stages, list(tmp_path.iterdir())) == ([], [])


def test_packages_that_cannot_be_had_name_the_remedy_and_leave_no_cache(
    helper_image, settings, tmp_path, monkeypatch
):
    settings.MIMO_CACHE_DIR = tmp_path
    monkeypatch.setattr(image, "TAG", "mimo-console/never-built:1")
    monkeypatch.setenv("PIP_NO_INDEX", "1")
    monkeypatch.setenv("PIP_FIND_LINKS", str(tmp_path))
    with pytest.raises(SandboxError, match=r"could not be downloaded.*mimo-console setup"):
        image.ensure()
    assert [path for path in tmp_path.iterdir() if path.suffix != ".lock"] == []
