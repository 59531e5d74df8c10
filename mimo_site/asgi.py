import os

from channels.routing import ProtocolTypeRouter, URLRouter
from django.core.asgi import get_asgi_application
from django.urls import path, re_path

os.environ.setdefault("DJANGO_SETTINGS_MODULE", "mimo_site.settings")
pages = get_asgi_application()

from apps.episodes import consumers  # noqa: E402  (it needs the apps to be loaded)

sockets = [
    path("ws/episodes/<uuid:episode_id>/", consumers.EpisodeConsumer.as_asgi()),
    path("ws/episodes/<uuid:episode_id>/terminals/<int:number>/", consumers.TerminalConsumer.as_asgi()),
    re_path("", consumers.NoSuchSocket.as_asgi()),
]
application = ProtocolTypeRouter({"http": pages, "websocket": URLRouter(sockets)})
