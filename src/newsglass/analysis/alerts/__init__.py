"""Detectors. Each judges one day from that day and earlier ones alone."""
