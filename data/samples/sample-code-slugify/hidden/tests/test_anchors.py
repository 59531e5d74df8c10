import re

from inkwell import render, table_of_contents


def ids(source):
    return re.findall(r'id="([^"]*)"', render(source))


def links(source, **options):
    return re.findall(r'href="#([^"]*)"', table_of_contents(source, **options))


def test_repeated_headings_are_numbered():
    source = "## Fixed\n## Added\n## Fixed\n## fixed!"
    assert ids(source) == links(source) == ["fixed", "added", "fixed-1", "fixed-2"]


def test_a_number_that_is_taken_is_passed_over():
    assert ids("## Step\n## Step 1\n## Step") == ["step", "step-1", "step-2"]


def test_a_slug_that_was_given_out_as_a_number_is_not_free():
    assert ids("## Step\n## Step\n## Step 1") == ["step", "step-1", "step-1-1"]


def test_headings_outside_the_contents_still_take_their_ids():
    source = "# Usage\n## Usage\n#### Usage\n### Usage"
    assert links(source) == ["usage-1", "usage-3"]
    assert links(source, levels=(4,)) == ["usage-2"]


def test_only_headings_take_ids():
    assert ids("Usage\n```\n# Usage\n```\n## Usage") == ["usage"]


def test_pages_are_independent():
    source = "## ?\n## !"
    assert ids(source) == ids(source) == links(source) == ["section", "section-1"]
