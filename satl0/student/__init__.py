"""The student, who sees matrices and right-hand sides but no solutions."""
