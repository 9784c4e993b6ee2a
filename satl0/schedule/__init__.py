"""Which engines run on a formula and when: its features, the policy and the race."""
