from django.urls import path

from apps.lab.urls import auditing, changing, explaining, health, stepping_in, trying
from apps.lab.views import opening

app_name = "lab"
urlpatterns = [
    path("lab/open/", opening.open_task, name="open"),
    *explaining.urlpatterns,
    *stepping_in.urlpatterns,
    *changing.urlpatterns,
    *trying.urlpatterns,
    *auditing.urlpatterns,
    *health.urlpatterns,
]
