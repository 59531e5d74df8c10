"""What a music brief asks for. Plain Python, but for `corrections` and `preparing`."""
