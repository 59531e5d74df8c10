"""Programs that run in containers. They are copied there, and never imported by the console."""
