"""Downloads, straight into a workspace."""
