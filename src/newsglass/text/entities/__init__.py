"""People, organisations and places in text."""
