"""Files in and out: formulas, solutions, manifests and folders of instances."""
