"""Shells in the browser: one connection to each, recorded, and shared by every tab that shows it."""
