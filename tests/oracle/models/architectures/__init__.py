"""Architectures from Paddle's own packages, exported with seeded weights."""
