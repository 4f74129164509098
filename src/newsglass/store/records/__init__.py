"""The records: corpora, sources, documents, topics and jobs, in the database."""
