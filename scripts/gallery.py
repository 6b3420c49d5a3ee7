"""Draw the pictures of docs/gallery.md again."""

from pathlib import Path

import tilewright as tw

IMAGES = Path(__file__).parents[1] / "docs" / "images"
SOLVED = [
    *("t", "t-arrow", "t-rhombus", "t-fat", "trinity", "serenity", "whale", "boat", "tortoise"),
    *("boomerang", "pentominoes", "calendar-puzzle", "tromino:n=4:hole=5,3", "partridge"),
    *("hexiamonds", "tetrahexes", "soma", "flat-pentacubes", "tile-match"),
    *("heptominoes", "octiamonds", "tatami", "chequered-pentominoes", "macmahon"),
    *("jeandel-rao:width=5:height=5", "hat", "antenna"),
    *("tangram:figure=swan", "stomachion", "dudeney"),
]

if __name__ == "__main__":
    for name in SOLVED:
        result = tw.solve(name)
        tw.save(result, IMAGES / f"{name.partition(':')[0]}.svg")
        print(result.summary())
