from apps.api.importing import finishing, run, uploads
from apps.api.models import AnswerImport, ImportedAnswer, ImportedTrajectory, TrajectoryImport
from apps.api.trajectories.importing import grading
from apps.api.trajectories.importing import uploads as trajectory_uploads
from apps.jobs.models import Job
from apps.jobs.progress import Progress
from apps.jobs.queue import handler
from apps.sandboxes import placement


# An import can take hours, which would hold up every archive in the background lane's one thread.
@handler(uploads.IMPORT, "interactive")
def import_submissions(job: Job, progress: Progress) -> None:
    record = AnswerImport.objects.get(pk=job.arguments["record"])
    run.run(record, uploads.sources(record), progress)


@handler(finishing.APPLY, "interactive", placement.any_engine)
def apply_imported_patch(job: Job, progress: Progress) -> None:
    finishing.apply_patch(ImportedAnswer.objects.get(pk=job.arguments["answer"]), progress)


@handler(trajectory_uploads.IMPORT, "interactive")
def import_trajectories(job: Job, progress: Progress) -> None:
    trajectory_uploads.work(TrajectoryImport.objects.get(pk=job.arguments["record"]), progress)


@handler(grading.GRADE, "interactive")
def grade_trajectory(job: Job, progress: Progress) -> None:
    grading.grade(ImportedTrajectory.objects.get(pk=job.arguments["trajectory"]), progress)
