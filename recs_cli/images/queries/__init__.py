"""From models to reports: the filters, rows and reasons of images."""
