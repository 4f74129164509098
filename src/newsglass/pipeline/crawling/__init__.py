"""Follows sources: takes links from the frontier, fetches and reads them, and stores what they bring."""
