"""What the name of a colour means."""


def rgb_of(name: str) -> tuple[int, ...] | None:
    """Red, green and blue from 0 to 255, for a CSS name or `#rrggbb`; None for any other word."""
    from PIL import ImageColor

    try:
        return tuple(ImageColor.getrgb(name.replace("_", "").replace("-", ""))[:3])
    except ValueError:
        return None
