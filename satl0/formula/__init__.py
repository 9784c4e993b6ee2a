"""A formula: blocks of constraints, stored as flat arrays."""
