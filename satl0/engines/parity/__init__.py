"""The engine `parity`."""
