"""A comparison as a document to hand on."""
