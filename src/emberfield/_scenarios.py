"""Public names: scenarios."""

__all__: list[str] = []
