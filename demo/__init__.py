"""The pygame demo. It uses the public API only."""
