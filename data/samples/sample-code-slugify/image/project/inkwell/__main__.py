import sys
from pathlib import Path

from . import render, table_of_contents

source = Path(sys.argv[1]).read_text(encoding="utf-8")
print(table_of_contents(source))
print(render(source))
