"""Training the default treaty models from EDIT."""
