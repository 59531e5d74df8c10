from django.conf import settings

from apps.sandboxes.box import Limits
from apps.tasks.specs import SandboxSpec


def limits_for(spec: SandboxSpec) -> Limits:
    """A row's own figures come before the settings."""
    return Limits(
        cpus=spec.cpus or settings.MIMO_SANDBOX_CPUS,
        memory_mb=spec.memory_mb or settings.MIMO_SANDBOX_MEMORY_MB,
        disk_mb=spec.storage_mb or settings.MIMO_SANDBOX_DISK_MB,
        processes=settings.MIMO_SANDBOX_PROCESSES,
    )
