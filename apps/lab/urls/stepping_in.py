from django.urls import URLPattern, path

from apps.lab.views import databases, stepping_in

urlpatterns: list[URLPattern] = [
    path("lab/grades/<int:grade_id>/debug/", stepping_in.debug, name="debug"),
    path("lab/shells/", stepping_in.shell_list, name="shells"),
    path("lab/shells/<uuid:shell_id>/", stepping_in.shell, name="shell"),
    path("lab/shells/<uuid:shell_id>/guide/", stepping_in.guide, name="shell_guide"),
    path("lab/shells/<uuid:shell_id>/close/", stepping_in.close, name="close_shell"),
    path("lab/submissions/<uuid:submission_id>/restart/", stepping_in.restart_from, name="restart_from"),
    path("lab/submissions/<uuid:submission_id>/databases/", databases.browse, name="databases"),
]
