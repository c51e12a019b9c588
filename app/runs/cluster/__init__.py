"""Scan a run's logs on the workers of a Dask cluster."""
