"""Trajectories from elsewhere, as finished episodes."""
