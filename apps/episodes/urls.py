from django.urls import URLPattern, URLResolver, include, path

from apps.episodes import lifecycle, page_urls, submitting
from apps.episodes.views import actions, calls, composing, files, terminals

app_name = "episodes"
episode_patterns: list[URLPattern | URLResolver] = [
    path("status/", actions.status, name="status"),
    path("brief/", actions.brief, name="brief"),
    path("present/", actions.action(lifecycle.mark_present), name="present"),
    path("pause/", actions.action(lifecycle.pause), name="pause"),
    path("resume/", actions.action(lifecycle.resume), name="resume"),
    path("restart/", actions.action(lifecycle.restart), name="restart"),
    path("give-up/", actions.action(lifecycle.give_up), name="give_up"),
    path("submit/", actions.action(submitting.submit), name="submit"),
    path("regrade/", actions.regrade, name="regrade"),
    path("notes/", actions.notes, name="notes"),
    path("revert/", actions.revert, name="revert"),
    path("preview/", actions.preview, name="preview"),
    path("piece/", composing.piece, name="piece"),
    path("piece/digests/", composing.digests, name="piece_digests"),
    path("reading/", composing.reading, name="reading"),
    path("live-checks/", composing.live_checks, name="live_checks"),
    path("checklist/", composing.checklist, name="checklist"),
    path("skeleton/", composing.starter, name="skeleton"),
    path("calls/<int:number>/", calls.detail, name="call"),
    path("calls/<int:number>/table.csv", calls.table, name="call_table"),
    path("files/", files.folder, name="folder"),
    path("files/find/", files.find, name="find"),
    path("file/", files.file, name="file"),
    path("file/digests/", files.digests, name="digests"),
    path("upload/", files.upload, name="upload"),
    path("download/", files.download, name="download"),
    path("changes/", files.changes, name="changes"),
    path("", include("apps.episodes.document_urls")),
    path("watch/", include("apps.episodes.watch_urls")),
    path("terminals/", terminals.add, name="add_terminal"),
    path("terminals/<int:number>/close/", terminals.close, name="close_terminal"),
    path("terminals/<int:number>/recording.cast", terminals.recording, name="recording"),
]
urlpatterns = [
    *page_urls.urlpatterns,
    path("tasks/<str:task_id>/start/", actions.start, name="start"),
    path("episodes/<uuid:episode_id>/", include(episode_patterns)),
]
