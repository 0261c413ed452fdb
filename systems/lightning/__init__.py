"""Storms and their bolts."""
