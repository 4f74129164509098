"""Names of places in text → coordinates."""
