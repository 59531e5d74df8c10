"""Long bodies: refusing a request's before it is stored, and sending a response's at its reader's pace."""
