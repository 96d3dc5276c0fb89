"""How the methods of routes are measured."""
