"""Paragraphs in, one sentence per line out, on all cores and with no corpus."""
