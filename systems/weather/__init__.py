"""Wind, rain, the air and the clock."""
