from inkwell import slugify


def test_words_are_joined_by_hyphens():
    assert slugify("Getting Started") == "getting-started"


def test_punctuation_collapses():
    assert slugify("  What's new in 2.0?  ") == "what-s-new-in-2-0"


def test_underscores_are_separators():
    assert slugify("__init__ and max_size") == "init-and-max-size"
