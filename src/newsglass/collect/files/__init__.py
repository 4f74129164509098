"""Readers for the files that people keep news in."""
