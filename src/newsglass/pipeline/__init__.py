"""The steps that turn files into records, and records into the index, topics and columns."""
