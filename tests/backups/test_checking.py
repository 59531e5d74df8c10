import gzip
import zipfile

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from apps.jobs.errors import Failure
from mimo_site.backups.restoring import check
from tests.backups.archives import holding, members_of, pack, saying
from tests.stores.store import STORES

ARCHIVE = STORES[0].archive
WHOLE = ARCHIVE.read_bytes()
MEMBERS = members_of(ARCHIVE)
USERS = "rows/accounts.user.jsonl"


@pytest.mark.parametrize("compression", [zipfile.ZIP_STORED, zipfile.ZIP_BZIP2])
@pytest.mark.parametrize("folder", ["", "my backup/"])
def test_an_archive_that_is_renamed_and_zipped_again_is_the_same(tmp_path, folder, compression):
    members = {folder + name: content for name, content in sorted(MEMBERS.items())}
    again = pack(tmp_path / "备份.tar.gz", members | {"__MACOSX/._manifest.json": b"\0"}, compression)
    assert check(again) == check(ARCHIVE)


REFUSED = {
    "empty": (b"", "cut short"),
    "truncated": (WHOLE[: len(WHOLE) // 2], "cut short"),
    "gzipped": (gzip.compress(WHOLE), "gzip"),
    "a database": (b"SQLite format 3\0", "not a backup"),
    "zipped twice": ({"backup.zip": WHOLE}, "unpack that first"),
    "foreign": ({"manifest.json": b'{"name": "an extension"}'}, "another program's"),
    "a later format": (saying(MEMBERS, format=2, tables=None), "later version"),
    "later tables": (saying(MEMBERS, migrations=[["tasks", "9999_later"]]), "later version.*9999_later"),
    "a broken manifest": (saying(MEMBERS, tables=None), "no valid tables"),
    "edited": (MEMBERS | {USERS: MEMBERS[USERS].replace(b"lead", b"LEAD")}, "checksum has changed"),
    "grown": (MEMBERS | {USERS: MEMBERS[USERS] * 2}, "size has changed"),
    "incomplete": ({name: content for name, content in MEMBERS.items() if name != USERS}, f"lacks {USERS}"),
    "climbing": (holding(MEMBERS, "files/../secret_key", b"x"), "outside its folder"),
    "absolute": (holding(MEMBERS, "files//tmp/x", b"x"), "outside its folder"),
}


@pytest.mark.parametrize("kind", REFUSED)
def test_a_file_that_is_not_a_whole_backup_is_refused_with_the_cause(tmp_path, kind):
    (content, cause), path = REFUSED[kind], tmp_path / "given"
    path.write_bytes(content) if isinstance(content, bytes) else pack(path, content)
    with pytest.raises(Failure, match=cause):
        check(path)


@settings(max_examples=25)
@given(st.integers(0, len(WHOLE) - 1), st.integers(1, 255))
def test_a_changed_byte_is_noticed_or_changes_no_content(tmp_path_factory, place, flip):
    path = tmp_path_factory.mktemp("flipped") / "backup.zip"
    path.write_bytes(WHOLE[:place] + bytes([WHOLE[place] ^ flip]) + WHOLE[place + 1 :])
    try:
        check(path)
    except Failure:
        return
    assert members_of(path) == MEMBERS
