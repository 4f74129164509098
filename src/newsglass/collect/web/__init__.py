"""Fetching and reading feeds, sitemaps and pages. Nothing here knows the database."""
