"""Full-text search: which documents match a query, and how well."""
