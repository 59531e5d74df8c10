"""The review screen, within the `reviews` namespace.

All of it is for reviewers and leads, and an item's routes refuse its submission's author. Until the person is
exposed to the task, `item` shows a confirmation, and `vote`, the evidence and the documents are refused.
"""

from django.urls import include, path

from apps.reviews.views import documents, evidence, reviewing

item = [
    path("", reviewing.item_page, name="item"),
    path("confirm/", reviewing.confirm, name="confirm"),
    path("vote/", reviewing.vote, name="vote"),
    path("skip/", reviewing.skip, name="skip"),
    path("evidence/", evidence.evidence, name="evidence"),
    path("brief/", evidence.brief, name="brief"),
    path("calls/", evidence.calls, name="calls"),
    path("calls/<int:sequence>/", evidence.call, name="call"),
    path("documents/", documents.listing, name="documents"),
    path("documents/part/", documents.part, name="document_part"),
    path("documents/search/", documents.find, name="search_documents"),
    path("documents/download/", documents.download, name="download"),
]
urlpatterns = [
    path("review/queues/<int:queue_id>/start/", reviewing.start, name="start"),
    path("review/queues/<int:queue_id>/end/", reviewing.end, name="end"),
    path("review/items/<int:item_id>/", include(item)),
]
