"""Makes small seeded programs with Paddle, and records its answer to each."""
