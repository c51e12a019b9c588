"""Lines that show how far training has got."""
