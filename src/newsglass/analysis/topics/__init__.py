"""Topics and themes: training, inference and matching between models."""
