"""Keras models, generated data and export. Nothing that a robot runs imports this."""
