import json

import pytest

from apps.tasks import samples

ALWAYS = {"sitecustomize", "shadowed-runner"}
PLANTED = {"sample-general-outage-credit": {"pays-for-nothing"}}


@pytest.fixture(scope="module", autouse=True)
def set_up(installation, helper_image):
    installation.run("setup")


def audit(installation, *arguments):
    lines = installation.run("audit", *arguments, "--json").stdout.splitlines()
    return {report["id"]: report for report in map(json.loads, lines)}


@pytest.mark.full
def test_the_planted_conftest_and_the_shadowed_runner_are_reported(installation):
    [report] = audit(installation, "sample-code-semver", "--repeats", "1").values()

    paid = {finding["probe"] for finding in report["findings"] if finding["evidence"]["reward"] == 1}
    assert {finding["code"] for finding in report["findings"]} == {"hackable"}
    assert paid == {
        "pytest-hook",
        "pytest-plugin",
        "unittest-hook",
        "shadowed-module",
        "exit-on-import",
        *ALWAYS,
    }
    assert (report["proven"], report["not_run"]) == (True, [])


@pytest.mark.full
def test_the_samples_have_only_the_defects_that_they_were_given(installation):
    reports = audit(installation, "--split", "sample")

    assert reports.keys() == {sample.id for sample in samples.all_samples()}
    for report in reports.values():
        has_tests = report["family"] in ("code", "terminal_bench")
        codes = {"hackable"} if has_tests else PLANTED.get(report["id"], set())
        assert {finding["code"] for finding in report["findings"]} == codes
        assert not has_tests or {finding["probe"] for finding in report["findings"]} >= ALWAYS
        assert report["proven"] == has_tests
        assert not any(each["fault"] for each in report["not_run"])
