"""Training the shipped models."""
