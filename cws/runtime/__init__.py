"""The compiled path from a string to its words. It never imports torch."""
