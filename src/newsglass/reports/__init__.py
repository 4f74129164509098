"""Answers computed from a selection of documents, one file per question."""
