from asgiref.sync import sync_to_async

from apps.api.ors import streams
from apps.api.ors.views import routing, working


def keep_api_on_this_thread(monkeypatch):
    """Its own threads would be outside the test's transaction."""
    for module in (routing, streams, working):
        monkeypatch.setattr(module, "off_loop", lambda work, *given: sync_to_async(work)(*given))
