"""The container engine. Nothing outside this package imports the Docker SDK."""
