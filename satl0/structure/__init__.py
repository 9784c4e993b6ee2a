"""What plain CNF spells out: exactly-one constraints, at-most groups and XORs."""
