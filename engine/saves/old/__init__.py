"""Opening what earlier releases saved. Nothing outside this folder knows of an old format."""
