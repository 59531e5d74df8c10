from django.apps import AppConfig


class SiteConfig(AppConfig):
    name = "mimo_site"

    def ready(self) -> None:
        from mimo_site import checks  # noqa: F401  (registers them)
