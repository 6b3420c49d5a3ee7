import io

import numpy as np
import pypdf
import pytest
from matplotlib.image import imread

import tilewright as tw
from tilewright.draw import picture, render


@pytest.mark.parametrize("puzzle", ["tromino:n=4:hole=0,0", "soma", "chequered-pentominoes"])
def test_merged_patches_paint_the_same_picture(puzzle, monkeypatch):
    scene = picture.tiling_scene(tw.solve(puzzle).tiling)
    separate = imread(io.BytesIO(render.to_png(scene)))
    monkeypatch.setattr(render, "MOST_SEPARATE", 0)
    merged = imread(io.BytesIO(render.to_png(scene)))
    changed = np.abs(merged - separate).max(axis=2) > 0.3  # more than an edge's smoothing
    assert changed.mean() < 0.002


def test_a_pdf_of_many_pieces_draws_them_all_in_few_paths(tmp_path):
    tw.save(tw.solve("dominoes:width=100:height=100"), tmp_path / "a.pdf")
    (page,) = pypdf.PdfReader(tmp_path / "a.pdf").pages
    operators = [operator for _, operator in page.get_contents().operations]
    assert 5_000 < operators.count(b"h") < 5_010  # closed outlines, with the region and the page
    assert operators.count(b"B") < 50
