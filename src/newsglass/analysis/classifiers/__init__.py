"""Classifiers of texts and pages: features, the candidates, calibration and evaluation."""
