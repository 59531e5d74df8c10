"""The lab's background work. Importing a module declares its jobs."""
