"""How many models a formula has, and who counts them."""
