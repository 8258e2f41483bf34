"""Which earlier decisions a text should cite, learned from what similar decisions cited."""
