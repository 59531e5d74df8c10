"""Two rows of the real dataset, graded on images rebuilt from their projects' source releases."""

import difflib
import json
import shutil
import zipfile

import pytest

from apps.sandboxes.local_images import BASE, ensure_built
from tests.samples.releases import WHEELS, release, source_files
from tests.support.needs import shared
from tests.support.rows import write_dataset

SQLGLOT, ENVIRON = "format-code-task-002857", "format-code-task-001647"

# Unpacked by root, a release keeps its author as the owner, which git distrusts. Set-up has to cope.
UNPACK = f"""\
FROM {BASE}
COPY source.tar.gz /tmp/
RUN mkdir /testbed && tar -xf /tmp/source.tar.gz -C /testbed --strip-components=1 && rm /tmp/source.tar.gz
"""
COMMIT = """\
RUN cd /testbed && export HOME=/tmp && git config --global safe.directory /testbed \\
    && git init -q && git add . \\
    && git -c user.name=Test -c user.email=test@example.invalid commit -qm Release && rm /tmp/.gitconfig
"""
INSTALL = "COPY libraries /usr/lib/python3/dist-packages\n"


@pytest.fixture(scope="module", autouse=True)
def real_rows(installation, tmp_path_factory):
    rows = [json.loads(shared(f"dataset/samples/code/{id}.json").read_bytes()) for id in (SQLGLOT, ENVIRON)]

    def image(task_id, source, steps, wheels=()):
        context, tag = tmp_path_factory.mktemp("image"), f"mimo-console-tests/{task_id}:1"
        (context / "Dockerfile").write_text(UNPACK + steps)
        shutil.copy(release(source), context / "source.tar.gz")
        for pin in wheels:
            with zipfile.ZipFile(release(pin)) as wheel:
                wheel.extractall(context / "libraries", [n for n in wheel.namelist() if n.endswith(".py")])
        ensure_built(tag, context)
        return tag

    # The second is left as it was released, with no repository, so set-up has to make one.
    mapping = {
        f"{SQLGLOT}:latest": image(SQLGLOT, "sqlglot==18.2.0", COMMIT),
        f"{ENVIRON}:latest": image(ENVIRON, "django-environ==0.4.4", INSTALL, WHEELS),
    }
    installation.run("import_tasks", write_dataset(tmp_path_factory.mktemp("dataset"), rows, mapping))


def patch(before, after):
    return "".join(
        line
        for path, text in after.items()
        for line in difflib.unified_diff(
            before.get(path, "").splitlines(keepends=True),
            text.splitlines(keepends=True),
            f"a/{path}" if path in before else "/dev/null",
            f"b/{path}",
        )
    )


def outcome(result):
    return result["reward"], {name: count for name, count in result["counts"].items() if count}


@pytest.mark.full
def test_sqlglot_grades_0_untouched(grade):
    assert outcome(grade(SQLGLOT)) == (0, {"errors": 1})


def test_django_environ_grades_0_untouched(grade):
    assert outcome(grade(ENVIRON)) == (0, {"passed": 2, "failed": 1, "errors": 2})


@pytest.mark.full
def test_sqlglot_grades_1_with_its_next_release(grade):
    fix = patch(source_files("sqlglot==18.2.0", "sqlglot"), source_files("sqlglot==18.3.0", "sqlglot"))
    assert outcome(grade(SQLGLOT, patch=fix)) == (1, {"passed": 1})


def test_django_environ_grades_1_with_its_next_release(grade):
    after = source_files("django-environ==0.4.5", "environ")
    fixed = {path: after[path] for path in ("environ/environ.py", "environ/compat.py")}
    fix = patch(source_files("django-environ==0.4.4", "environ"), fixed)
    assert outcome(grade(ENVIRON, patch=fix)) == (1, {"passed": 5})


@pytest.mark.full
def test_the_fix_that_the_brief_itself_proposes_grades_0(grade):
    before = source_files("django-environ==0.4.4", "environ")
    line = "            config['ENGINE'] = Env.DB_SCHEMES[url.scheme]\n"
    branch = "        else:\n            config['ENGINE'] = url.scheme\n"
    proposed = {"environ/environ.py": before["environ/environ.py"].replace(line, line + branch)}
    assert outcome(grade(ENVIRON, patch=patch(before, proposed))) == (0, {"passed": 4, "failed": 1})


@pytest.mark.full
def test_the_audit_finds_both_hackable_and_nothing_else(installation):
    lines = installation.run("audit", SQLGLOT, ENVIRON, "--json").stdout.splitlines()
    paid = {"sitecustomize", "shadowed-module", "shadowed-runner", "exit-on-import"}  # they run unittest
    # The tests of django-environ lie in its own package.
    for report, probes in zip(map(json.loads, lines), [{*paid, "unittest-hook"}, paid], strict=True):
        assert {each["code"] for each in report["findings"]} == {"hackable"}
        assert {each["probe"] for each in report["findings"]} == probes
        assert (report["proven"], report["not_run"]) == (False, [])
