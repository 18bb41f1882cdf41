"""Reading text as people save it, and writing outputs atomically."""
