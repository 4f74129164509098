"""From a web page to its blocks, and from those to its article. `page.ParsedPage` is the way in."""
