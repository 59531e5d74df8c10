from apps.lab.models.auditing import Audit, Code, Finding, ProbeRun, Reference, SavedProbe, TaskAudit
from apps.lab.models.explaining import Play
from apps.lab.models.trying import Look, Reading, Regrade, Run

__all__ = [
    "Audit",
    "Code",
    "Finding",
    "Look",
    "Play",
    "ProbeRun",
    "Reading",
    "Reference",
    "Regrade",
    "Run",
    "SavedProbe",
    "TaskAudit",
]
