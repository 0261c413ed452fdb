"""Where hazards meet: they state facts about cells here, and everything else reads them."""
