"""What fire, heat and cold do to creatures and their gear."""
