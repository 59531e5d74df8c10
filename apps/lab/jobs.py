"""The lab's background work. Importing a module declares its jobs."""

import apps.lab.trying.jobs  # noqa: F401
from apps.lab.auditing import running  # noqa: F401
from apps.lab.explaining import playground  # noqa: F401
from apps.lab.health.exporting import jobs as exporting  # noqa: F401
from apps.lab.stepping_in import shells  # noqa: F401
