"""What every part needs: errors, limits, seeds, reading and writing files, and archives."""
