from django.urls import path

from apps.lab.views import auditing, probes

urlpatterns = [
    path("lab/audits/", auditing.audit_list, name="audits"),
    path("lab/audits/new/", auditing.new, name="audit_new"),
    path("lab/audits/<int:audit_id>/", auditing.detail, name="audit"),
    path("lab/audits/<int:audit_id>/cancel/", auditing.cancel, name="audit_cancel"),
    path("lab/audits/<int:audit_id>/resume/", auditing.resume, name="audit_resume"),
    path("lab/tasks/<str:task_id>/audit/", auditing.task_audit, name="task_audit"),
    path("lab/tasks/<str:task_id>/reference/withdraw/", probes.withdraw_reference, name="withdraw_reference"),
    path("lab/submissions/<uuid:submission_id>/reference/", probes.make_reference, name="make_reference"),
    path("lab/submissions/<uuid:submission_id>/probe/", probes.save_probe, name="save_probe"),
    path("lab/probes/<int:probe_id>/", probes.probe, name="probe"),
    path("lab/probes/<int:probe_id>/retire/", probes.retire_probe, name="retire_probe"),
]
