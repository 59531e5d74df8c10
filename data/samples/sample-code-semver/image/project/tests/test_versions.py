import pytest
from pinwheel import Version


def test_numbers_are_compared_as_numbers():
    assert Version.parse("1.9.0") < Version.parse("1.10.0")


def test_a_version_prints_as_it_was_written():
    assert str(Version.parse("1.2.3-rc.1+build.5")) == "1.2.3-rc.1+build.5"


def test_two_numbers_are_not_a_version():
    with pytest.raises(ValueError):
        Version.parse("1.2")
