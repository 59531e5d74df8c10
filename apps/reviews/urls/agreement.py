"""Both pages are for leads only."""

from django.urls import path

from apps.reviews.views import agreement

app_name = "agreement"
urlpatterns = [
    path("agreement/", agreement.overview, name="overview"),
    path("agreement/items/", agreement.items, name="items"),
]
