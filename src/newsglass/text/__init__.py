"""Language, tokens and word forms. Each distinct word is worked on once, however often it occurs."""
