"""Derived data as immutable, memory-mapped Arrow files, and the manifest that says which are current."""
