from apps.lab.models.auditing import Audit, Code, Finding, ProbeRun, Reference, SavedProbe, TaskAudit

__all__ = ["Audit", "Code", "Finding", "ProbeRun", "Reference", "SavedProbe", "TaskAudit"]
