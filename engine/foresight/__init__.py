"""Looking ahead, in a second world where only what is certain happens."""
