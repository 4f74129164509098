"""Channels, and the outbox from which alerts and reports are sent to them."""
