"""Counts over the columns of a whole corpus, in one pass each."""
