"""Random instances. The same arguments and seed give the same formula."""
