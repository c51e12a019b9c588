"""Lay out when each rank wrote, warned and failed."""
