"""Plain data: components and events."""
