import json

from mimo_site.agreeing import Member
from mimo_site.versions import source_digest


def digest_of(root, files):
    for name, text in files.items():
        (root / name).parent.mkdir(parents=True, exist_ok=True)
        (root / name).write_text(text)
    return source_digest(root)


def test_a_wheel_has_its_checkouts_version_and_a_changed_script_another(tmp_path):
    code = {"apps/sandboxes/shell/idle.sh": "sleep 1", "mimo_site/cli.py": "pass"}
    installed = {"mimo_site/data/task/test.py": "", "mimo_site/__pycache__/cli.pyc": "", "other/a.py": ""}
    checkout = digest_of(tmp_path / "checkout", code)
    assert digest_of(tmp_path / "wheel", code | installed) == checkout
    assert digest_of(tmp_path / "later", code | {"apps/sandboxes/shell/idle.sh": "sleep 2"}) != checkout


def test_a_process_that_says_more_or_less_of_itself_is_understood():
    entry = {"name": "serve on a", "key_digest": "1", "probe": "p", "colour": "red"}
    assert Member.parse(json.dumps(entry).encode()) == Member("serve on a", "1", "p", "unknown")
