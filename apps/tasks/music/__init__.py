"""What a music brief asks for. Plain Python, but for `corrections`, `form`, `panel` and `preparing`."""
