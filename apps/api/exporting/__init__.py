"""Episodes, grades, verdicts and votes as files."""
