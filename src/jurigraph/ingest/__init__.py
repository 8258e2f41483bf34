"""Files and services to records."""
