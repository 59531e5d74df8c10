from inkwell import render, table_of_contents


def test_headings_get_ids():
    assert render("## Q & A") == '<h2 id="q-a">Q &amp; A</h2>'


def test_lines_of_a_paragraph_are_joined():
    assert render("one\ntwo\n\nthree") == "<p>one two</p>\n<p>three</p>"


def test_a_comment_in_code_is_not_a_heading():
    assert render("```\n# install\n```") == "<pre><code># install</code></pre>"


def test_the_contents_list_two_levels():
    assert table_of_contents("# Title\n## Install\n### Linux\n#### Debian").splitlines()[1:-1] == [
        '<li class="level-2"><a href="#install">Install</a></li>',
        '<li class="level-3"><a href="#linux">Linux</a></li>',
    ]
