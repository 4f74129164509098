"""What the steps that train topics need: documents to learn from, and the care of people's work across models."""
