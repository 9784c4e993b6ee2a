"""What plain CNF spells out: exactly-one constraints, groups, bounds, XORs and colourings."""
