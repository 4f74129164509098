"""Where sentences end. Only the standard library is needed, and each text is judged by itself."""
