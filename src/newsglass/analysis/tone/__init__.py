"""The tone of documents, and the tone towards the names in them, in Russian and English."""
