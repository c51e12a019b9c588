"""Colours, fonts and the look of each role, in the light and the dark theme."""

from .palette import (
    DARK,
    LIGHT,
    ROLES,
    Colours,
    changed,
    colours,
    log_font,
    paint_role,
    role_colour,
    role_icon,
    role_shape,
    role_word,
    use,
)

__all__ = [
    "DARK",
    "LIGHT",
    "ROLES",
    "Colours",
    "changed",
    "colours",
    "log_font",
    "paint_role",
    "role_colour",
    "role_icon",
    "role_shape",
    "role_word",
    "use",
]
