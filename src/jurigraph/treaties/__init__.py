"""Treaties: categories, alignment, and the differences that matter in law."""
