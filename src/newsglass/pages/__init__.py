"""From a web page to its article."""
