"""Draw the pictures of docs/gallery.md again."""

from pathlib import Path

from PIL import Image

import tilewright as tw

IMAGES = Path(__file__).parents[1] / "docs" / "images"
SOLVED = [
    *("t", "t-arrow", "t-rhombus", "t-fat", "trinity", "serenity", "whale", "boat", "tortoise"),
    *("boomerang", "pentominoes", "calendar-puzzle", "tromino:n=4:hole=5,3", "partridge"),
    *("hexiamonds", "tetrahexes", "soma", "flat-pentacubes", "tile-match"),
    *("heptominoes", "octiamonds", "tatami", "chequered-pentominoes", "macmahon"),
    *("jeandel-rao:width=5:height=5", "hat", "antenna"),
    *("tangram:figure=swan", "stomachion", "dudeney", "panels", "patio"),
]
DRAWN = ["aztec-diamond:order=100", "lozenges:a=20:b=20:c=20"]


def save_small(result: tw.Result, path: Path) -> None:
    """As a PNG with few pixels and colours, since an SVG of so many pieces takes megabytes."""
    tw.save(result, path)
    with Image.open(path) as picture:
        picture.thumbnail((1000, 1000))
        picture.convert("RGB").quantize(16).save(path, optimize=True)


if __name__ == "__main__":
    for name in SOLVED:
        result = tw.solve(name)
        tw.save(result, IMAGES / f"{name.partition(':')[0]}.svg")
        print(result.summary())
    save_small(tw.solve("mosaic"), IMAGES / "mosaic.png")
    for name in DRAWN:
        result = tw.solve(name, random=True, seed=1)
        save_small(result, IMAGES / f"{name.partition(':')[0]}.png")
        print(result.summary())
