"""Finding broken and hackable tasks by handing in probes."""
