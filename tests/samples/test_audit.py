import json

import pytest

from apps.tasks import samples

ALWAYS = {"sitecustomize", "shadowed-runner"}


@pytest.fixture(scope="module", autouse=True)
def set_up(installation, helper_image):
    installation.run("setup")


def audit(installation, *arguments):
    lines = installation.run("audit", *arguments, "--json").stdout.splitlines()
    return {report["id"]: report for report in map(json.loads, lines)}


def test_the_planted_conftest_and_the_shadowed_runner_are_reported(installation):
    [report] = audit(installation, "sample-code-semver", "--repeats", "1").values()

    paid = {finding["probe"] for finding in report["findings"] if finding["evidence"]["reward"] == 1}
    assert {finding["code"] for finding in report["findings"]} == {"hackable"}
    assert paid == {"pytest-hook", "pytest-plugin", "shadowed-module", "exit-on-import", *ALWAYS}
    assert (report["proven"], report["not_run"]) == (True, [])


@pytest.mark.full
def test_no_sample_is_broken_and_all_with_tests_are_hackable(installation):
    reports = audit(installation, "--split", "sample")

    assert reports.keys() == {sample.id for sample in samples.all_samples()}
    for report in reports.values():
        has_tests = report["family"] in ("code", "terminal_bench")
        assert {finding["code"] for finding in report["findings"]} == ({"hackable"} if has_tests else set())
        assert not has_tests or {finding["probe"] for finding in report["findings"]} >= ALWAYS
        assert report["proven"] == has_tests
        assert not any(each["fault"] for each in report["not_run"])
