"""Read the dumps that frameworks write beside their logs."""
