"""The web dashboard. It calls only the public Python API."""
