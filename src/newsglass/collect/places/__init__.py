"""Reads files of places."""
