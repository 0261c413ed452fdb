"""People who fight fires."""
