"""The commands and queries of `Simulation`, a file for each subject."""
