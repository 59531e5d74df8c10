import json
import sys
from pathlib import Path

from .assign import split
from .groups import group
from .tickets import read_tickets

print(json.dumps(split(group(read_tickets(Path(sys.argv[1]))))))
