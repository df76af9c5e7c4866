import seenbefore.moved  # noqa: F401
