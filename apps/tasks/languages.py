"""Which human and programming language a task is in. No code row says."""

import re
from collections import Counter

_EXTENSIONS = {
    "Python": "py pyi pyx python",
    "Go": "go golang",
    "JavaScript": "js jsx mjs cjs vue javascript",
    "TypeScript": "ts tsx mts cts typescript",
    "Java": "java",
    "Kotlin": "kt kts kotlin",
    "Scala": "scala",
    "C and C++": "c h cc cpp cxx hpp c++",
    "C#": "cs csharp",
    "Rust": "rs rust",
    "Ruby": "rb ruby",
    "PHP": "php phpt",
    "Swift": "swift",
    "Dart": "dart",
    "Elixir": "ex exs elixir",
    "Erlang": "erl erlang",
    "Haskell": "hs haskell",
    "Clojure": "clj cljs clojure",
    "OCaml": "ml ocaml",
    "Julia": "jl julia",
    "Lua": "lua",
    "Perl": "pl pm perl",
    "R": "r",
}
_NAMED = {word: language for language, words in _EXTENSIONS.items() for word in words.split()}
_RUNNERS = {
    "Python": ("pytest", "unittest"),
    "Rust": ("cargo test",),  # before "go test", which it contains
    "Go": ("go test",),
    "JavaScript": ("jest", "vitest", "mocha", "npm test"),
    "Java": ("mvn ", "gradle"),
    "Ruby": ("rspec",),
    "PHP": ("phpunit",),
}
_PATCHED = re.compile(r"\n\+\+\+ \S*\.(\w+)(?=\s)")
_FENCE = re.compile(r"``` ?([\w+]+)")
_HAN = re.compile("[\u3400-\u9fff]")
_CODE_BLOCK = re.compile(r"```.*?```", re.DOTALL)


def of_text(text: str) -> str:
    """A Chinese brief is full of English names, and an English one may quote a few Chinese words."""
    if text.isascii() or not _HAN.search(text):
        return "en"
    prose = _CODE_BLOCK.sub("", text)
    return "zh" if len(_HAN.findall(prose)) * 10 > len(prose) else "en"


def of_code(test_patch: str, brief: str) -> str:
    """By the test files' extensions, else by the runner, else by the brief's code blocks."""
    if language := _commonest(_PATCHED.findall("\n" + test_patch)):
        return language
    script = test_patch.rpartition("+++ b/mimo_test_command.sh")[2][:4000]
    for language, runners in _RUNNERS.items():
        if any(runner in script for runner in runners):
            return language
    return _commonest(_FENCE.findall(brief))


def of_tags(tags: tuple[str, ...], brief: str) -> str:
    """Extensions are no use among tags, where "ml" is machine learning."""
    named = [tag for tag in tags if _NAMED.get(tag.lower(), "").lower() == tag.lower()]
    return _commonest(named) or _commonest(re.findall(r"\w\.(py|go|rs|js|ts|java|cpp|rb)\b", brief))


def _commonest(words: list[str]) -> str:
    counts = Counter(_NAMED[word] for word in map(str.lower, words) if word in _NAMED)
    return counts.most_common(1)[0][0] if counts else ""
