"""Word files: their package, styles, automatic numbers and text."""
