"""Who may see what: a file for each namespace, and at least one `Row` for each route."""
