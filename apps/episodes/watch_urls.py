"""For leads, on other people's episodes, and for anybody on those of models that they ran.

All but the page itself need its confirmation first.
Anybody else gets 404. The sockets /ws/episodes/ID/watch/ and …/watch/terminals/N/ follow the same rule.
"""

from django.urls import path

from apps.episodes.views import watching

urlpatterns = [
    path("", watching.page, name="watch"),
    path("status/", watching.status, name="watch_status"),
    path("changes/", watching.changes, name="watch_changes"),
    path("answer/", watching.answer, name="watch_answer"),
    path("piece/", watching.piece, name="watch_piece"),
    path("timeline/", watching.timeline, name="watch_timeline"),
    path("calls/", watching.system_calls, name="watch_calls"),
    path("terminals/<int:number>/recording.cast", watching.recording, name="watch_recording"),
]
