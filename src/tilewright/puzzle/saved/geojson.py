"""Placements as GeoJSON features, in the region's own coordinates."""

import json
from typing import Any

from shapely.geometry import mapping

from tilewright.errors import InputError
from tilewright.puzzle.protocol import AnyPuzzle


def require_flat(puzzle: AnyPuzzle) -> None:
    if not puzzle.is_flat:
        raise InputError("GeoJSON holds flat shapes only; write .json instead")


def features(tiling: Any, number: int) -> list[str]:
    marks = {"tiling": number} | ({"partial": True} if tiling.partial else {})
    has_sheets = "sheet" in tiling.puzzle.axes
    return [
        json.dumps(
            {
                "type": "Feature",
                "properties": {
                    "piece": p.piece,
                    **marks,
                    **({"sheet": p.sheet} if has_sheets else {}),
                },
                "geometry": mapping(p.shape),
            }
        )
        for p in tiling.placements
    ]
