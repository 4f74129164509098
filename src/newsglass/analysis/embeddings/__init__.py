"""Sentence embeddings: one vector for a text, close to those of texts that say the same in any language."""
