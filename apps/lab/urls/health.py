from django.urls import path

from apps.lab.views import health

urlpatterns = [
    path("lab/", health.home, name="home"),
]
