"""The buttons, panels and pages round the map."""
