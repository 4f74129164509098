"""Trains classifiers from examples, and asks them about texts, pages and files."""
