import re

from django.conf import settings
from django.templatetags.static import static

from mimo_site import assets


def test_a_files_address_changes_with_its_content(settings, tmp_path):
    settings.STATICFILES_DIRS = [tmp_path]
    addresses = []
    for content in ("one", "two", "one"):
        (tmp_path / "changing.css").write_text(content)
        assets._stamp.cache_clear()
        addresses.append(static("changing.css"))
    assert addresses[0] == addresses[2] != addresses[1]


def test_nothing_names_a_static_file_without_its_hash():
    """Browsers keep these files for a year."""
    plain = re.compile(r"""["'(]/static/|@import|url\((?!["']?(data:|#))""")
    folders = [settings.ASSETS_DIR / name for name in ("templates", "static/css", "static/js")]
    files = [file for folder in folders for file in folder.rglob("*.*")]
    assert files
    assert [file.name for file in files if plain.search(file.read_text())] == []
