from django.urls import path

from apps.episodes.views import documents

urlpatterns = [
    path("documents/", documents.listing, name="documents"),
    path("documents/open/", documents.open_document, name="open_document"),
    path("documents/part/", documents.part, name="document_part"),
    path("documents/search/", documents.find, name="search_documents"),
]
