"""Reads ontologies into trees of weighted concepts."""
