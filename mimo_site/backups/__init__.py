"""One file that holds an installation, for either database. docs/backup.md describes its format."""
