"""Kazakh: every way to cut a word into a stem and suffixes, and a small model that chooses among them."""
