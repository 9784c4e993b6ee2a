"""Colour a graph: with so many colours, or with the fewest."""
