"""The checks of a piece against its brief. Each module has `check(score, constraints) -> Result`."""
