from apps.tasks.folders.obtaining import BadFolder, Whereabouts, has_folder, obtain, whereabouts

__all__ = ["BadFolder", "Whereabouts", "has_folder", "obtain", "whereabouts"]
