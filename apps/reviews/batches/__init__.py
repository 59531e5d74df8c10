"""Handing tasks to annotators, and counting what comes back."""
