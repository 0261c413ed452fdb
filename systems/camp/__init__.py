"""People round a campfire: tending, chores and sentries."""
