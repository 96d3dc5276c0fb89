"""How the methods of movies are measured."""
