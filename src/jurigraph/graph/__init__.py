"""The graph: its schema, its contents, and the two engines that answer Cypher."""
