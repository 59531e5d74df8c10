from django.apps import AppConfig


class EpisodesConfig(AppConfig):
    name = "apps.episodes"

    def ready(self) -> None:
        from apps.episodes.exposing import mark_open_episodes
        from apps.episodes.notices import spread
        from apps.episodes.transitions import changed
        from apps.tasks.exposure import exposed

        exposed.connect(mark_open_episodes)
        changed.connect(spread)
