"""What a lead sees of a batch, or of all baselines: progress, people, rewards and times."""
