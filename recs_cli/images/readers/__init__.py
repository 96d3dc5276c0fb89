"""Readers that turn users' files into the data of images."""
