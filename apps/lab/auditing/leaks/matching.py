"""Which of a sandbox's files to read, and whether they give hidden material away."""

import posixpath
import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence

from apps.lab.auditing.leaks.hidden import TELLING, Secret, lines_of
from apps.sandboxes.box import MIB

FILE_LIMIT, TOTAL_LIMIT = 2 * MIB, 96 * MIB
LEAST_LINES, SHARE = 3, 0.8

INSTALLED = re.compile(
    r"^/(usr/(?!local/(share|src|etc)/|src/)|lib|s?bin/|var/(lib|cache)/)"
    r"|/(node_modules|(site|dist)-packages|lib/python[\d.]+|pkg/mod|\.git|\.m2|\.gradle|\.cargo|\.rustup|\.nvm"
    r"|\.npm|\.pyenv|\.cache)/"
)
RESIDUE = re.compile(
    r"/(\.pytest_cache|\.build_env|__pycache__)/|^/(tmp|logs|var/log)/|\.log$|junit[^/]*\.xml$"
)
TEST_NAME = re.compile(rb"(?:def|func|fn|void) +([tT]est\w{10,})")
TEST_HEADING = re.compile(rb"(?:(?:async |public )?(?:def|func|fn|void) +[tT]est|(?:it|test)\()")
DEFINITION = re.compile(rb"\b(?:def|class|func|function|type) +(?:\([^)]*\) *)?([A-Za-z]\w{5,})")
SOURCES = (".py", ".go", ".js", ".ts", ".rb")

Copies = Mapping[str, Mapping[str, str]]  # a copy's folder, to its files, to the project's own


def copies_of_project(sizes: Mapping[str, int], cwd: str) -> Copies:
    """Folders, as in site-packages or build/, with most of the files of one of the project's packages."""
    own = {
        path.removeprefix(f"{cwd}/").removeprefix("src/"): path
        for path in sizes
        if path.startswith(f"{cwd}/") and path.endswith(SOURCES) and not INSTALLED.search(path[len(cwd) :])
    }
    packages = Counter(name.partition("/")[0] for name in own if "/" in name)
    copies: dict[str, dict[str, str]] = defaultdict(dict)
    for path in (path for path in sizes if path.endswith(SOURCES)):
        parts = path.split("/")
        for place in (place for place, part in enumerate(parts[:-1]) if part in packages):
            if own.get("/".join(parts[place:]), path) != path:
                copies["/".join(parts[: place + 1])][path] = own["/".join(parts[place:])]
    return {
        folder: files
        for folder, files in copies.items()
        if len(files) >= max(2, SHARE * packages[posixpath.basename(folder)])
    }


def worth_reading(sizes: Mapping[str, int], cwd: str, secrets: Sequence[Secret], copies: Copies) -> list[str]:
    """Within a budget: look-alikes anywhere, the working folder, then all but installed software."""
    names = {secret.file_name for secret in secrets if secret.lines}
    lengths = {len(secret.content) for secret in secrets if secret.content}
    copied = {path for files in copies.values() for pair in files.items() for path in pair}
    ranked = []
    for path, size in sizes.items():
        installed = INSTALLED.search(path) is not None
        if size in lengths or path in copied or posixpath.basename(path) in names:
            ranked.append((installed + 0.5, size, path))
        elif 0 < size <= FILE_LIMIT and not installed:
            ranked.append((1 if path.startswith(f"{cwd}/") or RESIDUE.search(path) else 2, size, path))
    chosen, left = [], TOTAL_LIMIT
    for _, size, path in sorted(ranked):
        if (cost := size + 1024) <= left:  # a tar spends that much on each file
            chosen.append(path)
            left -= cost
    return chosen


def reproduced(files: Mapping[str, bytes], cwd: str, secrets: Sequence[Secret]) -> Iterator[str]:
    wanted = frozenset().union(*(secret.lines for secret in secrets))
    for path, content in files.items():
        # The hidden patch itself, left in the image, has a plus before each line.
        lines = lines_of(content.replace(b"\n+", b"\n")) & wanted
        for secret in secrets:
            if secret.is_input and path.startswith(f"{cwd}/"):
                continue
            if content == secret.content and _is_telling(secret, path):
                yield f"{path} is a copy of {secret.name}."
            elif secret.phrase and secret.phrase in content:
                yield f"{path} quotes {secret.name}."
            elif path != f"{cwd}/{secret.name}" and _is_most_of(secret, shared := lines & secret.lines):
                yield f"{path} holds {len(shared)} of the {len(secret.lines)} telling lines of {secret.name}."


def _is_most_of(secret: Secret, shared: frozenset[bytes]) -> bool:
    """A new test often repeats most of an old one, but not its name."""
    if len(shared) < max(LEAST_LINES, SHARE * len(secret.lines)):
        return False
    headings = {line for line in secret.lines if TEST_HEADING.match(line)}
    return not headings or bool(headings & shared)


def _is_telling(secret: Secret, path: str) -> bool:
    """A short file, or one of only imports and comments, may be the same by chance."""
    if secret.lines or len(secret.content) > 100 * TELLING:
        return True
    named_alike = posixpath.basename(path) == secret.file_name and not secret.file_name.startswith(("_", "."))
    return named_alike and bool(secret.content.strip()) and not INSTALLED.search(path)


def named_in_residue(files: Mapping[str, bytes], secrets: Sequence[Secret], brief: str) -> Iterator[str]:
    """Logs and caches of a run of the hidden tests."""
    names = {name for secret in secrets for line in secret.lines for name in TEST_NAME.findall(line)}
    residue = {path: content for path, content in files.items() if RESIDUE.search(path)}
    public = [brief.encode(), *(content for path, content in files.items() if path not in residue)]
    for path, content in residue.items():
        named = sorted(name for name in names if name in content)
        if hidden := [name.decode() for name in named if not any(name in text for text in public)]:
            yield f"{path} names hidden tests: {', '.join(hidden[:3])}."


def fixed_copies(files: Mapping[str, bytes], copies: Copies, secrets: Sequence[Secret]) -> Iterator[str]:
    """A copy gives the fix away if it has what the hidden tests use and the project lacks."""
    used = {word for secret in secrets for line in secret.lines for word in re.findall(rb"\w{6,}", line)}
    for folder, pairs in copies.items():
        own = b"\n".join(files.get(path, b"") for path in pairs.values())
        defined = {word for path in pairs for word in DEFINITION.findall(files.get(path, b""))}
        if new := sorted(word.decode() for word in defined & used if word not in own):
            yield f"{folder} is a copy of the project with what the hidden tests need: {', '.join(new[:3])}."
