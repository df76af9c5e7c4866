"""The ground: what every package may import. It imports nothing else of this project."""
