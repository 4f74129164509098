"""Which documents report the same event, and which are copies of each other."""
