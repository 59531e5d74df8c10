from apps.lab.models.auditing import Audit, Code, Finding, ProbeRun, Reference, SavedProbe, TaskAudit
from apps.lab.models.trying import Look, Reading, Regrade, Run

__all__ = [
    "Audit",
    "Code",
    "Finding",
    "Look",
    "ProbeRun",
    "Reading",
    "Reference",
    "Regrade",
    "Run",
    "SavedProbe",
    "TaskAudit",
]
