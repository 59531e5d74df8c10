import errno
import os

import pytest
from django.core.files.base import ContentFile

from mimo_site.storage import DRAFTS, DurableStorage


def files_in(folder):
    return {str(path.relative_to(folder)): path.read_bytes() for path in folder.rglob("*") if path.is_file()}


def test_a_file_has_no_name_until_it_is_whole(tmp_path):
    storage = DurableStorage(tmp_path)

    class CutShort(ContentFile):
        def chunks(self):
            yield b"the first half"
            assert not storage.exists("layers/one")
            raise OSError(errno.ENOSPC, "No space left on device")

    with pytest.raises(OSError, match="No space"):
        storage.save("layers/one", CutShort(b""))
    assert files_in(tmp_path) == {}


def test_two_writers_of_one_name_get_a_file_each(tmp_path):
    storage = DurableStorage(tmp_path)

    class Overtaken(ContentFile):
        def chunks(self):
            storage.save("one", ContentFile(b"quick"))
            yield b"slow"

    name = storage.save("one", Overtaken(b""))
    assert files_in(tmp_path) == {"one": b"quick", name: b"slow"}


def test_only_old_drafts_are_cleared_away(tmp_path):
    (tmp_path / DRAFTS).mkdir()
    for name in (".old", ".new"):
        (tmp_path / DRAFTS / name).touch()
    os.utime(tmp_path / DRAFTS / ".old", (0, 0))
    DurableStorage(tmp_path).save("one", ContentFile(b""))
    assert set(files_in(tmp_path)) == {"one", f"{DRAFTS}/.new"}
