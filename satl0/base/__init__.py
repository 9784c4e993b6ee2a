"""What every part needs: errors, limits, files, archives, deadlines and child processes."""
