"""How often the checks and the risk score are right, and how fast they are."""
