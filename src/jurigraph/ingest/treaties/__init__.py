"""Treaties, from any format, as articles and sentences."""
