from apps.tasks.folders.obtaining import Whereabouts, has_folder, obtain, whereabouts

__all__ = ["Whereabouts", "has_folder", "obtain", "whereabouts"]
