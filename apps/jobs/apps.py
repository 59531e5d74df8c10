from django.apps import AppConfig
from django.conf import settings
from django.utils.module_loading import autodiscover_modules


class JobsConfig(AppConfig):
    name = "apps.jobs"

    def ready(self) -> None:
        autodiscover_modules("jobs")
        if settings.MIMO_TEAM:
            from apps.jobs import dispatch, queue

            queue.queued.connect(dispatch.send_queued)
