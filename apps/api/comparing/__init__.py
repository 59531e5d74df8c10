"""One task's attempts side by side, item by item."""
