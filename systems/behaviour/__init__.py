"""What creatures do: move, roll out flames, panic and flee."""
