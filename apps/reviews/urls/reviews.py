"""Queues and settling. `reviewing.py` adds the review screen.

For reviewers and leads: `list`, `queue`, `pick`. For leads only: `new`, `count`, `change`, `disputes`, and
`settle`, which refuses the submission's author and shows nothing hidden until its button is pressed.
"""

from django.urls import path

from apps.reviews.urls import reviewing
from apps.reviews.views import picking, queues, settling

app_name = "reviews"
urlpatterns = [
    path("review/", queues.listing, name="list"),
    path("review/pick/", picking.pick, name="pick"),
    path("review/queues/new/", queues.new, name="new"),
    path("review/queues/count/", queues.count, name="count"),
    path("review/queues/<int:queue_id>/", queues.detail, name="queue"),
    path("review/queues/<int:queue_id>/change/", queues.change, name="change"),
    path("review/disagreements/", settling.disputes, name="disputes"),
    path("review/disagreements/<int:item_id>/", settling.settle, name="settle"),
    *reviewing.urlpatterns,
]
