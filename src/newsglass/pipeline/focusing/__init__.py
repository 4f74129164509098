"""Focused crawling: following the links that an ontology makes promising, across sites."""
