import re
from dataclasses import dataclass
from functools import total_ordering

PARTS = r"[0-9A-Za-z-]+(?:\.[0-9A-Za-z-]+)*"
VERSION = re.compile(rf"v?([0-9]+)\.([0-9]+)\.([0-9]+)(?:-({PARTS}))?(?:\+({PARTS}))?")


@total_ordering
@dataclass(frozen=True, eq=False)
class Version:
    major: int
    minor: int
    patch: int
    pre: str = ""
    build: str = ""

    @classmethod
    def parse(cls, text):
        match = VERSION.fullmatch(text.strip())
        if not match:
            raise ValueError(f"not a version: {text!r}")
        major, minor, patch, pre, build = match.groups("")
        return cls(int(major), int(minor), int(patch), pre, build)

    @property
    def release(self):
        return self.major, self.minor, self.patch

    def _key(self):
        return self.release, self.pre, self.build

    def __eq__(self, other):
        return self._key() == other._key() if isinstance(other, Version) else NotImplemented

    def __lt__(self, other):
        return self._key() < other._key() if isinstance(other, Version) else NotImplemented

    def __hash__(self):
        return hash(self._key())

    def __str__(self):
        pre = f"-{self.pre}" if self.pre else ""
        build = f"+{self.build}" if self.build else ""
        return f"{self.major}.{self.minor}.{self.patch}{pre}{build}"
