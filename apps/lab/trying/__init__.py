"""Trying a draft on stored submissions and on people's votes, and regrading after a promotion."""
