"""One file per step of the analysis."""
