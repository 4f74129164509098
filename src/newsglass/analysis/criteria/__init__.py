"""From ratings of topics, word lists and labelled documents to scores."""
