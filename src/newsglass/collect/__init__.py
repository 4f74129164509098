"""Where documents come from. Everything here yields documents and knows no database."""
