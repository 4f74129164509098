"""Rules, and the alerts that they raise or would have raised."""
