import pytest
from pinwheel import best_match

PUBLISHED = ["1.2.3", "1.2.9", "1.10.0", "2.0.0", "2.1.0"]


@pytest.mark.parametrize(
    ("requirement", "expected"),
    [
        ("1.2.3", "1.2.3"),
        ("~1.2.3", "1.2.9"),
        ("^1.2.3", "1.10.0"),
        (">=1.0.0 <=2.0.0", "2.0.0"),
        ("~1.2.0 || ~2.0.0", "2.0.0"),
        (">2.1.0", None),
    ],
)
def test_the_newest_allowed_version_is_picked(requirement, expected):
    assert best_match(requirement, PUBLISHED) == expected
