from apps.tasks.folders.obtaining import Whereabouts, obtain, whereabouts

__all__ = ["Whereabouts", "obtain", "whereabouts"]
