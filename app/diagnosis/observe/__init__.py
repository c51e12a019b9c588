"""Observe: turn excerpts into observations. The only stage that knows vendors, and it reads them as data."""
