"""The one table that gives each family its task editor."""

from apps.lab.changing.editors.base import Editor
from apps.lab.changing.editors.code import CodeEditor
from apps.lab.changing.editors.music import MusicEditor
from apps.lab.changing.editors.rubric import RubricEditor
from apps.lab.changing.editors.terminal import TerminalEditor
from apps.tasks.models import Family

EDITORS: dict[str, type[Editor]] = {
    Family.CODE: CodeEditor,
    Family.TERMINAL: TerminalEditor,
    Family.GENERAL: RubricEditor,
    Family.MUSIC: MusicEditor,
}
