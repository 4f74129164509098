"""Linking: which mentions are one person, organisation or place."""
