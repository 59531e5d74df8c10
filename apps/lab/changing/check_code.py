"""What can be known of a rubric's check code without running any of it."""

import symtable
import warnings

from apps.grading.graders.rubric import rules


def syntax_problem(code: str) -> str:
    try:
        with warnings.catch_warnings(action="ignore"):
            compile(_as_assembled(code), "check_code", "exec", dont_inherit=True)
    except SyntaxError as error:
        return f"Line {error.lineno or 1}: {error.msg}."
    except (ValueError, RecursionError, MemoryError):
        return "Python cannot read this code."
    return ""


def defines(function: str, code: str, helpers: str) -> bool:
    """True also where that cannot be told, as after `import *`."""
    names = set()
    for source in (code, helpers):
        if syntax_problem(source) or "import *" in source:
            return True
        with warnings.catch_warnings(action="ignore"):
            symbols = symtable.symtable(_as_assembled(source), "check_code", "exec").get_symbols()
        names |= {each.get_name() for each in symbols if each.is_assigned() or each.is_imported()}
    return function in names


def _as_assembled(code: str) -> str:
    """Imports from `__future__` move to the top of a rule's script, so they may stand anywhere."""
    return rules.FUTURE.sub("", code)
