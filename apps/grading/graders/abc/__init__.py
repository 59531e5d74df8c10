"""The grader of music tasks, with its own reader of ABC notation."""
