"""Groups and their means, for equations in items alone."""
