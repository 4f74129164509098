"""The web app and the REST API: each view parses a request, calls the workspace and renders the answer."""
