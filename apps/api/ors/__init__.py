"""The Open Reward Standard: models work through the same episodes as people."""
