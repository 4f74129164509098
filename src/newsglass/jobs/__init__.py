"""Who runs long work and when, and the record of how it went."""
