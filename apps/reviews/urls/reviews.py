from django.urls import include, path

app_name = "reviews"
urlpatterns = [path("", include("apps.reviews.urls.reviewing"))]
