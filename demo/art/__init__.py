"""Every picture that the demo uses, drawn by code."""
