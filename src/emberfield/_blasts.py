"""Public names: blasts."""

__all__: list[str] = []
