from django.urls import path

from apps.grading import views

app_name = "grading"
urlpatterns = [path("music/midi/", views.midi, name="midi")]
