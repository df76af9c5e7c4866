"""The knowledge base as tools for coding agents, by the Model Context Protocol."""
