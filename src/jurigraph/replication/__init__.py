"""Li et al. (2022) again, and fine-tuning on your own labels. Only this package imports torch."""
