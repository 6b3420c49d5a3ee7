"""Things to make, each read back by a library that did not write it."""

from itertools import combinations
from math import sqrt

import dxfgrabber
import numpy as np
import pypdf
import pytest
import shapely
import svgelements
import trimesh

import shell
import tilewright as tw

RING = tw.from_ascii("###\n#.#\n##.")  # its hole meets the outside at a corner
# By puzzle: how many pieces, and the area of the region in square cell sides.
FLAT = {
    "pentominoes": (12, 60),
    "dominoes:width=4:height=3": (6, 12),
    "hexiamonds": (12, 72 * sqrt(3) / 4),
    "tetrahexes": (7, 28 * 3 * sqrt(3) / 2),
    "insects": (9, 9),
}


def svg_loops(path):
    """By layer, every closed loop in millimetres."""
    page = svgelements.SVG.parse(str(path), ppi=25.4)
    return {
        group.id: [
            shapely.Polygon([(step.end.x, -step.end.y) for step in loop])
            for shape in group
            if isinstance(shape, svgelements.Path)
            for loop in shape.as_subpaths()
        ]
        for group in page
    }


def dxf_loops(path):
    drawing, layers = dxfgrabber.readfile(str(path)), {"marks": []}
    assert drawing.header["$INSUNITS"] == 4  # millimetres
    for line in drawing.entities:
        if line.dxftype == "LWPOLYLINE":
            assert line.is_closed
            layers.setdefault(line.layer, []).append(shapely.Polygon(line.points))
    return layers


def pdf_loops(path):
    (page,) = pypdf.PdfReader(path).pages
    loops = []
    for operands, operator in page.get_contents().operations:
        if operator in (b"m", b"l"):
            loops += [[]] * (operator == b"m")
            loops[-1].append([float(number) * 25.4 / 72 for number in operands])
    paper, plate, opening, *pieces = map(shapely.Polygon, loops)
    assert paper.bounds[2] == pytest.approx(float(page.mediabox.width) * 25.4 / 72)
    return {"tray": [plate, opening], "pieces": pieces}


def bodies(path):
    mesh = trimesh.load(path)
    assert mesh.is_watertight and mesh.is_winding_consistent
    tray, *pieces = sorted(mesh.split(repair=False), key=lambda body: body.bounds[0, 0])
    shadows = [shapely.box(*body.bounds[:, :2].ravel()) for body in (tray, *pieces)]
    assert all(a.distance(b) > 1 for a, b in combinations(shadows, 2))
    assert all(abs(body.bounds[0, 2]) < 1e-5 for body in (tray, *pieces))
    return tray, pieces


READERS = {".svg": svg_loops, ".dxf": dxf_loops, ".pdf": pdf_loops}


@pytest.mark.parametrize("suffix", READERS)
@pytest.mark.parametrize("name", FLAT)
def test_a_sheet_has_each_piece_and_the_tray_apart_at_true_size(name, suffix, tmp_path):
    tw.save(tw.load(name), tmp_path / f"cut{suffix}", cell=12)
    layers, (number, area) = READERS[suffix](tmp_path / f"cut{suffix}"), FLAT[name]
    (plate, opening), pieces = layers["tray"], layers["pieces"][:number]
    assert suffix == ".pdf" or len(layers["pieces"]) == number
    assert opening.area == pytest.approx(area * 144, rel=1e-4)
    assert [piece.area for piece in pieces] == pytest.approx([area * 144 / number] * number, 1e-4)
    assert plate.contains(opening)
    assert all(a.distance(b) > 1 for a, b in combinations([plate, *pieces], 2))


@pytest.mark.parametrize("suffix", READERS)
def test_the_gap_lies_between_the_pieces_of_a_tiling_and_round_them(suffix, tmp_path):
    path = tmp_path / f"cut{suffix}"
    shell.run("solve", "dominoes:width=2:height=2", "--out", path, "--cell", 20, "--gap", 0.5)
    layers = READERS[suffix](path)
    one, other = layers["pieces"]
    assert one.distance(other) == pytest.approx(0.5, abs=1e-3)
    assert [one.area, other.area] == pytest.approx([39.5 * 19.5] * 2, rel=1e-4)
    assert layers["tray"][1].area == pytest.approx(40.5**2, rel=1e-4)


@pytest.mark.parametrize("suffix", READERS)
def test_a_piece_is_not_mirrored(suffix, tmp_path):
    shape = shapely.box(0, 0, 3, 1) | shapely.box(0, 0, 1, 2)
    tw.save(tw.Puzzle(shape, [shape], moves="slide"), tmp_path / f"cut{suffix}", cell=1)
    (piece,) = READERS[suffix](tmp_path / f"cut{suffix}")["pieces"]
    assert (shapely.transform(piece, lambda p: p - piece.bounds[:2]) ^ shape).area < 1e-3


@pytest.mark.parametrize("suffix", [".svg", ".dxf"])
def test_colours_and_labels_lie_on_their_pieces_in_a_layer_of_their_own(suffix, tmp_path):
    for name, marks in ("insects", 4), ("chequered-pentominoes", 5):
        tw.save(tw.load(name), tmp_path / f"cut{suffix}", gap=0.1)
        layers = READERS[suffix](tmp_path / f"cut{suffix}")
        held = [sum(map(piece.contains, layers["marks"])) for piece in layers["pieces"]]
        assert set(held) <= {marks, 4} and marks in held


@pytest.mark.parametrize("name", ["pentominoes", "hexiamonds", "tetrahexes"])
def test_flat_pieces_print_half_a_cell_thick(name, tmp_path):
    tw.save(tw.load(name), tmp_path / "print.stl", cell=20)
    (tray, pieces), (number, area) = bodies(tmp_path / "print.stl"), FLAT[name]
    assert [p.volume for p in pieces] == pytest.approx([area * 4000 / number] * number, rel=1e-3)
    assert tray.extents.prod() - tray.volume == pytest.approx(area * 4000, rel=1e-3)


def test_solid_pieces_lose_half_the_gap_on_every_face(tmp_path):
    shell.run("show", "soma", "--out", tmp_path / "soma.stl", "--cell", 10, "--gap", 1)
    tray, pieces = bodies(tmp_path / "soma.stl")
    # No Soma piece has a 2×2 block, so n cubes of side 9 are joined by n − 1 slabs.
    expected = [n * 9**3 + (n - 1) * 9**2 for n in (3, 4, 4, 4, 4, 4, 4)]
    assert sorted(piece.volume for piece in pieces) == pytest.approx(expected, rel=1e-5)
    assert tray.extents.prod() - tray.volume == pytest.approx(31 * 31 * 30, rel=1e-5)


@pytest.mark.parametrize("lattice", ["square", "cube"])
def test_cells_that_meet_at_a_corner_leave_the_surface_watertight(lattice, tmp_path):
    tw.save(tw.solve(tw.Puzzle(RING, [RING], lattice)), tmp_path / "ring.stl")
    _, (piece,) = bodies(tmp_path / "ring.stl")
    assert piece.volume == pytest.approx(7000 if lattice == "cube" else 3500, rel=1e-3)


@pytest.mark.parametrize("seed", range(6))
def test_random_solid_pieces_are_watertight(seed, tmp_path):
    steps = np.r_[np.eye(3), -np.eye(3)].astype(int)
    cells = np.unique(np.random.default_rng(seed).choice(steps, 40).cumsum(axis=0), axis=0)
    tw.save(tw.Puzzle(cells, [cells], "cube"), tmp_path / "walk.stl", cell=7.3)
    _, (piece,) = bodies(tmp_path / "walk.stl")
    assert piece.volume == pytest.approx(len(cells) * 7.3**3, rel=1e-3)


def test_a_pdf_without_a_size_is_the_picture_on_an_a4_page(tmp_path):
    tw.save(tw.solve("pentominoes"), tmp_path / "page.pdf")
    (page,) = pypdf.PdfReader(tmp_path / "page.pdf").pages
    assert [round(float(side) * 25.4 / 72) for side in page.mediabox[2:]] == [297, 210]
    assert sorted("".join(page.extract_text().split())) == sorted("FILNPTUVWXYZ")


def test_an_stl_file_says_that_it_drops_marks(tmp_path):
    with pytest.warns(UserWarning, match="no colours or labels"):
        tw.save(tw.load("insects"), tmp_path / "tiles.stl")


SPLIT = tw.Puzzle([(0, 0), (1, 1)], [tw.Piece([(0, 0), (1, 1)], "bow")])
STACKED = tw.Puzzle(tw.box(1, 1, 3), [[(0, 0, 0), (0, 0, 2)]], "cube")
SLIVER = tw.Puzzle([(0, 0, 0)], [[(0, 0, 0)]], "drafter")


@pytest.mark.parametrize(
    ("puzzle", "name", "size", "cause"),
    [
        ("soma", "a.dxf", {}, "solid pieces cannot be cut"),
        ("t", "a.png", {"cell": 5}, "cell goes with a file that ends in"),
        ("t", "a.dxf", {"cell": float("nan")}, "cell must be from 1"),
        ("t", "a.dxf", {"cell": "10mm"}, "cell must be from 1"),
        ("t", "a.stl", {"gap": 3}, "gap must be from 0 to 2.5"),
        ("dominoes:width=100:height=100", "a.dxf", {}, "5,000 pieces to make"),
        (SPLIT, "a.dxf", {}, '"bow" cannot be made in one part'),
        (STACKED, "a.stl", {}, "its cells are not joined"),
        (SLIVER, "a.svg", {"gap": 2.5}, "too thin for this gap"),
    ],
)
def test_what_cannot_be_made_is_refused(puzzle, name, size, cause, tmp_path):
    with pytest.raises(tw.InputError, match=cause):
        tw.save(tw.load(puzzle) if isinstance(puzzle, str) else puzzle, tmp_path / name, **size)
    assert not list(tmp_path.iterdir())


def test_several_tilings_are_made_in_a_file_each(tmp_path):
    found = tw.solve("dominoes:width=2:height=2", all=True)
    with pytest.raises(tw.InputError, match="holds one tiling"):
        tw.save(found, tmp_path / "a.dxf")
    tw.save(found, tmp_path / "a{n}.dxf")
    assert sorted(path.name for path in tmp_path.iterdir()) == ["a1.dxf", "a2.dxf"]


def test_a_dxf_file_has_the_extents_of_what_it_draws(tmp_path):
    tw.save(tw.load("pentominoes"), tmp_path / "a.dxf", cell=10)
    drawing = dxfgrabber.readfile(str(tmp_path / "a.dxf"))
    lines = [entity for entity in drawing.entities if entity.dxftype == "LWPOLYLINE"]
    points = np.concatenate([line.points for line in lines])
    assert drawing.header["$EXTMIN"][:2] == pytest.approx(points.min(axis=0))
    assert drawing.header["$EXTMAX"][:2] == pytest.approx(points.max(axis=0))
