"""How the methods of images are measured."""
