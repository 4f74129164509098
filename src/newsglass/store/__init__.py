"""Where a home keeps things: records are the truth; the search index and the columns derive from them."""
