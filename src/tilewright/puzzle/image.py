"""A region from a picture: a cell for each pixel, in the nearest of the pieces' colours."""

import warnings
from collections.abc import Sequence
from dataclasses import dataclass
from numbers import Integral
from pathlib import Path

import numpy as np

from tilewright.errors import InputError, about, quoted
from tilewright.files import StrPath, reading, require_small
from tilewright.geometry.cell_array import cell_array
from tilewright.geometry.colour_names import rgb_of
from tilewright.geometry.lattices import SQUARE
from tilewright.limits import require
from tilewright.puzzle.lattice.marks import NO_COLOUR, undrawn, words_of
from tilewright.puzzle.piece import Piece

FORMATS = ("PNG", "JPEG", "GIF", "BMP", "WEBP", "TIFF")
OPAQUE = 128
"""A pixel with less alpha than this is no cell."""


@dataclass(frozen=True, eq=False)
class Image:
    """Pixels that are to be a region. They get their colours when the pieces are known."""

    pixels: np.ndarray
    """By row from the top and by column: red, green, blue and alpha."""

    def cells_in(self, palette: Sequence[str]) -> tuple[np.ndarray, list[str] | None]:
        """Its cells, and the nearest of these colours to each. With none, it is a silhouette."""
        upright = self.pixels[::-1]
        y, x = np.nonzero(upright[..., 3] >= OPAQUE)
        cells = cell_array(np.column_stack([x, y]))
        if not palette:
            return cells, None
        shades, which = np.unique(upright[y, x, :3], axis=0, return_inverse=True)
        distances = [((shades - np.array(_rgb(name))) ** 2).sum(axis=1) for name in palette]
        return cells, [palette[k] for k in np.argmin(distances, axis=0)[which.ravel()].tolist()]


def from_image(path: StrPath, width: int | None = None) -> Image:
    """A region with a cell for each pixel that is not transparent.

    In a `Puzzle`, each cell takes the nearest of the pieces' colours, which are CSS names or
    `#rrggbb`.

    Args:
        path: A PNG, JPEG, GIF, BMP, WebP or TIFF file.
        width: Resample it to so many cells across, in proportion.

    Example:
        >>> mosaic = tw.Puzzle(tw.from_image("cat.png", width=48), plates)  # doctest: +SKIP
    """
    from PIL import Image as Pillow
    from PIL import ImageOps

    is_whole = isinstance(width, Integral) and not isinstance(width, bool)
    if width is not None and not (is_whole and width >= 1):
        raise InputError(f"width must be a whole number from 1 up, not {width!r}")
    with reading(path), warnings.catch_warnings():
        require_small(path)
        warnings.simplefilter("error", Pillow.DecompressionBombWarning)
        try:
            with Pillow.open(Path(path), formats=FORMATS) as opened:
                if width is None:
                    require("max_cells", opened.width * opened.height, "it has {} pixels")
                picture = ImageOps.exif_transpose(opened)
                if picture.mode.startswith("I;16"):  # Pillow would clip these greys, not scale them
                    picture = Pillow.fromarray((np.asarray(picture) >> 8).astype(np.uint8))
                picture = picture.convert("RGBA")
        except Pillow.UnidentifiedImageError:
            raise InputError(f"is not a picture in any of {', '.join(FORMATS)}") from None
        except (Pillow.DecompressionBombError, Pillow.DecompressionBombWarning):
            raise InputError("has too many pixels; make it smaller first") from None
        except (SyntaxError, ValueError) as error:
            raise InputError(f"is damaged: {error}") from None
        if width is not None:
            height = max(1, round(width * picture.height / picture.width))
            require("max_cells", width * height, "at that width it has {} pixels")
            picture = picture.resize((int(width), height), Pillow.Resampling.BOX)
        pixels = np.asarray(picture)
        if (pixels[..., 3] < OPAQUE).all():
            raise InputError("is wholly transparent")
    return Image(pixels)


def palette_of(pieces: Sequence[Piece], coloured: bool) -> list[str]:
    """The pieces' colours, each once."""
    names: dict[str, None] = {}
    for piece in pieces:
        with about(f"piece {quoted(piece.name)}"):
            drawn = undrawn(SQUARE, piece.shape, coloured)[1] if piece.colours is None else None
            for given in piece.colours, piece.back, drawn:
                names |= dict.fromkeys(() if given is None else words_of(given, 0))
    return [name for name in names if name not in NO_COLOUR]


def _rgb(name: str) -> tuple[int, ...]:
    if (rgb := rgb_of(name)) is None:
        raise InputError(
            f"the pieces' colour {quoted(name)} cannot be matched with pixels; "
            "give a CSS name such as red, or #rrggbb"
        )
    return rgb
