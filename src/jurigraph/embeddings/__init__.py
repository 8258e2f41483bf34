"""Text to vectors to nearest neighbours."""
