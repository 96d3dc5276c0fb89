"""How the methods of destinations are measured."""
