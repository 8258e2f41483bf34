"""`build`: compute what is out of date, then load the graph."""
