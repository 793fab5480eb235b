"""Whole models: Paddle's answers for the zoo, exports of the toolkits' architectures, and the peer's conversions."""
