"""The kinds of section. Every module here is loaded, and registers its own."""
