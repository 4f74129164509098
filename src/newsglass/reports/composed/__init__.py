"""Reports that users compose from sections."""
