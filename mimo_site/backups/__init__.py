"""One file that holds an installation, for either database. docs/reference/backup.md describes its format."""
