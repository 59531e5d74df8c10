from apps.tasks.importing.run import import_paths

__all__ = ["import_paths"]
