from inkwell import slugify


def test_words_are_joined_by_hyphens():
    assert slugify("Getting Started") == "getting-started"


def test_punctuation_collapses():
    assert slugify("  What's new in 2.0?  ") == "what-s-new-in-2-0"


def test_underscores_are_separators():
    assert slugify("__init__ and max_size") == "init-and-max-size"


def test_accents_come_off_latin_letters():
    assert slugify("Café menu") == "cafe-menu"
    assert slugify("Über Tiếng Việt") == "uber-tieng-viet"


def test_other_scripts_are_kept():
    assert slugify("安装指南：第 2 步") == "安装指南-第-2-步"
    assert slugify("설치 안내") == "설치-안내"


def test_marks_on_other_scripts_are_kept():
    assert slugify("Новый релиз") == "новый-релиз"
    assert slugify("ガイド (Café)") == "ガイド-cafe"


def test_decomposed_text_gives_the_composed_slug():
    assert slugify("Re\u0301sume\u0301s") == "resumes"
    assert slugify("\u30ab\u3099イド") == "ガイド"


def test_a_heading_without_letters_is_a_section():
    assert slugify("?!") == "section"
