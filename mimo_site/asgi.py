import os

import django
from channels.routing import ProtocolTypeRouter, URLRouter
from django.urls import path, re_path

os.environ.setdefault("DJANGO_SETTINGS_MODULE", "mimo_site.settings")
django.setup(set_prefix=False)

from apps.episodes.consumers import owner, state, systems, terminal, watcher  # noqa: E402  (need the apps)
from mimo_site.bodies.outflow import Handler  # noqa: E402

sockets = [
    path("ws/episodes/<uuid:episode_id>/", state.EpisodeConsumer.as_asgi()),
    path("ws/episodes/<uuid:episode_id>/systems/", systems.SystemsConsumer.as_asgi()),
    path("ws/episodes/<uuid:episode_id>/terminals/<int:number>/", terminal.TerminalConsumer.as_asgi()),
    path("ws/episodes/<uuid:episode_id>/watch/", watcher.WatchedEpisodeConsumer.as_asgi()),
    path(
        "ws/episodes/<uuid:episode_id>/watch/terminals/<int:number>/",
        watcher.WatchedTerminalConsumer.as_asgi(),
    ),
    re_path("", owner.NoSuchSocket.as_asgi()),
]
application = ProtocolTypeRouter({"http": Handler(), "websocket": URLRouter(sockets)})
