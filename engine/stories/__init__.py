"""Events in words: a game's log, and the story of each creature."""
