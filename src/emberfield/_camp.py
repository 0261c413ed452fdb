"""Public names: camp."""

__all__: list[str] = []
