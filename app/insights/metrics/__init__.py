"""Read the numbers that a job reports as it trains."""
