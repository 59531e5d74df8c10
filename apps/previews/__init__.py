"""A document's name and bytes in; an inert preview and searchable text out."""
