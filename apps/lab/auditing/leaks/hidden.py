"""Each family's hidden material, in a form that a file can be compared with."""

import base64
import io
import posixpath
import re
import tarfile
import zlib
from collections import defaultdict
from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import dataclass
from typing import Any

from apps.lab.auditing.bench import Bench
from apps.sandboxes.box import MIB
from apps.tasks import amendments
from apps.tasks.specs import CodeSpec, GeneralSpec, TerminalSpec

TELLING = 20  # bytes, below which a line could stand anywhere
TELLING_PHRASE = 40
BUNDLE, BUNDLE_LIMIT = "mimo_build_env.tar.gz.b64", 32 * MIB
ANSWERS = re.compile("expect|golden|answer|solution|truth|reference|oracle", re.IGNORECASE)
COMMON = re.compile(rb"(import|from|package|use|using|require|set -)\b|[#*/]")


@dataclass(frozen=True)
class Secret:
    name: str
    content: bytes = b""  # if the whole file is known
    lines: frozenset[bytes] = frozenset()
    phrase: bytes = b""
    is_input: bool = False  # data that the tests may keep as a pristine copy of a starting file

    @property
    def file_name(self) -> str:
        return posixpath.basename(self.name)


def of(bench: Bench) -> list[Secret]:
    return list(READERS[type(bench.spec)](bench.spec, bench))


def lines_of(content: bytes) -> frozenset[bytes]:
    return frozenset(line for line in map(bytes.strip, content.splitlines()) if len(line) >= TELLING)


def _telling(content: bytes) -> frozenset[bytes]:
    return frozenset(line for line in lines_of(content) if not COMMON.match(line))


def _file(name: str, content: bytes, *, is_input: bool = False) -> Secret:
    return Secret(name, content, _telling(content), is_input=is_input)


def _code(spec: CodeSpec, bench: Bench) -> Iterator[Secret]:
    """A line that the patch also removes or passes over is one that the solver has anyway."""
    added, public, edited = defaultdict(list), [], set()
    name, before = "", b""
    for line in spec.test_patch.encode().split(b"\n"):
        if line.startswith(b"+++ ") and before.startswith(b"--- "):
            name = line[4:].decode().split("\t")[0].strip().partition("/")[2]
            if b"/dev/null" not in before:
                edited.add(name)
        elif line.startswith(b"+"):
            added[name].append(line[1:] + b"\n")
        elif line.startswith((b"-", b" ")):
            public.append(line[1:])
        before = line
    known = lines_of(b"\n".join(public))
    for name, lines in added.items():
        content = b"".join(lines)
        yield Secret(
            name, b"" if name in edited else content, _telling(content) - known, is_input=_is_data(name)
        )
        if name == BUNDLE:
            yield from _bundled(content)


def _bundled(encoded: bytes) -> Iterator[Secret]:
    with suppress(ValueError, zlib.error, tarfile.TarError):
        plain = zlib.decompressobj(wbits=31).decompress(base64.b64decode(encoded), BUNDLE_LIMIT)
        with tarfile.open(fileobj=io.BytesIO(plain), mode="r:") as archive:
            for member in archive:
                if member.isfile() and not member.issparse() and (file := archive.extractfile(member)):
                    yield _file(posixpath.normpath(member.name), file.read())


def _is_data(name: str) -> bool:
    return bool(re.search(r"(^|/)(fixtures?|testdata|data)/", name)) and not ANSWERS.search(name)


def _terminal(spec: TerminalSpec, bench: Bench) -> Iterator[Secret]:
    for name, encoded in spec.tests_files.items():
        yield _file(f"/tests/{name}", base64.b64decode(encoded), is_input=_is_data(name))


def _general(spec: GeneralSpec, bench: Bench) -> Iterator[Secret]:
    folder = bench.result.folder
    assert folder is not None
    for name, content in folder.files().items():
        if name == "verifier_meta.json" or name.endswith("/state.db"):
            yield Secret(name, content)
    rubric = amendments.amended_rubric(folder, bench.terms.changes)
    yield _file("the check code", rubric.check_code.encode(errors="replace"))
    for item in rubric.items:
        for kind, words in (("anchor", item.pass_anchor), ("question", item.question)):
            phrase = words.strip().encode(errors="replace")
            if len(phrase) >= TELLING_PHRASE and words.strip() not in spec.brief:
                yield Secret(f"the {kind} of {item.id}", phrase=phrase)


READERS: dict[type, Callable[[Any, Bench], Iterator[Secret]]] = {
    CodeSpec: _code,
    TerminalSpec: _terminal,
    GeneralSpec: _general,
}
