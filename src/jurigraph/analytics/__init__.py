"""Studies, evaluation and exports."""
