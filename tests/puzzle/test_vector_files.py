import math

import ezdxf
import pytest
import shapely

import tilewright as tw


@pytest.fixture
def svg(tmp_path):
    def write(body, size='viewBox="0 0 10 10"', name="drawing.svg"):
        (tmp_path / name).write_text(f'<svg xmlns="http://www.w3.org/2000/svg" {size}>{body}</svg>')
        return tmp_path / name

    return write


@pytest.fixture
def dxf(tmp_path):
    def write(draw, units=0, name="drawing.dxf"):
        document = ezdxf.new(units=units)
        draw(document.modelspace())
        document.saveas(tmp_path / name)
        return tmp_path / name

    return write


def corners(x, y, side):
    return [(x, y), (x + side, y), (x + side, y + side), (x, y + side)]


def areas(path, **keys):
    return [piece.shape.area for piece in tw.pieces_from(path, **keys)]


def test_transforms_of_groups_apply_and_y_runs_up(svg):
    body = """<g transform="translate(5 1)"><g transform="rotate(90) scale(2)">
        <polygon points="0,0 2,0 0,1"/></g></g>"""
    assert tw.from_svg(svg(body)).equals(shapely.Polygon([(5, 9), (5, 5), (3, 9)]))


@pytest.mark.parametrize(
    ("size", "unit", "side"),
    [
        ('width="100mm" height="10cm" viewBox="0 0 10 10"', None, 20),
        ('width="5in" height="5in" viewBox="0 0 10 10"', None, 1),
        ('width="5in" height="5in" viewBox="0 0 10 10"', "mm", 25.4),
        ('width="100mm" height="100mm" viewBox="0 0 10 10"', "2.5 MM", 8),
        ('width="1in" height="1in"', None, 2 / 96),
        ('width="400" height="400" viewBox="0 0 10 10"', None, 2),
        ('width="100%" viewBox="0 0 10 10"', 0.5, 4),
        ("", None, 2),
    ],
)
def test_lengths_are_in_the_unit_of_the_page_unless_another_is_asked_for(svg, size, unit, side):
    shape = tw.from_svg(svg('<rect width="2" height="2"/>', size), unit=unit)
    assert shape.area == pytest.approx(side**2, rel=1e-9)


def test_nested_outlines_are_holes_and_then_shapes_again(svg, dxf):
    squares = [corners(k, k, 8 - 2 * k) for k in range(4)]
    loops = ["M" + " ".join(f"{x},{y}" for x, y in square) + "z" for square in squares]
    for path in (
        svg(f'<path d="{"".join(loops)}"/>', name="one.svg"),
        svg("".join(f'<path d="{loop}"/>' for loop in loops)),
        dxf(lambda space: [space.add_lwpolyline(square, close=True) for square in squares]),
    ):
        assert areas(path) == [64 - 36, 16 - 4]


def test_a_frame_that_pieces_fill_is_no_piece_and_they_are_no_holes(svg):
    cells = "".join(f'<rect x="{k % 3}" y="{k // 3}" width="1" height="1"/>' for k in range(9))
    path = svg(f'<rect width="3" height="3"/>{cells}')
    assert areas(path) == [1] * 9
    assert tw.from_svg(path).equals(shapely.box(0, 7, 3, 10))


def test_pieces_drawn_on_top_of_each_other_from_one_corner_stay_whole(svg):
    assert areas(svg('<rect width="4" height="4"/><rect width="1" height="2"/>')) == [16, 2]


def test_what_is_not_drawn_as_a_shape_is_passed_over(svg):
    square = '<rect x="5" width="1" height="1"/>'
    body = f"""<rect width="10" height="10" fill="#fff"/><text>kit</text>
        <defs>{square}</defs><marker>{square}</marker><clipPath>{square}</clipPath>
        <g style="display:none">{square}</g><g visibility="hidden">{square}</g>
        <symbol id="bar"><rect width="2" height="1"/></symbol>
        <use id="left" href="#bar"/><use id="right" href="#bar" x="4"/>"""
    pieces = tw.pieces_from(svg(body))
    assert {p.name: p.shape.bounds for p in pieces} == {
        "left": (0, 9, 2, 10),
        "right": (4, 9, 6, 10),
    }


def test_curves_are_flattened_with_a_warning(svg, dxf):
    sheared = svg('<circle r="2" transform="skewX(40)"/>')
    bulged = dxf(lambda space: space.add_lwpolyline([(0, 0, 1), (4, 0, 1)], "xyb", close=True))
    for path in sheared, bulged:
        with pytest.warns(UserWarning, match="drawing.*curves are flattened"):
            assert areas(path) == [pytest.approx(4 * math.pi, rel=2e-3)]


def test_lines_are_joined_and_may_cut_an_outline_into_pieces(dxf):
    def draw(space):
        space.add_lwpolyline(corners(0, 0, 4), close=True)
        space.add_line((0, 0), (4, 4))
        space.add_line((0, 4), (3, 1))
        space.add_line((2, 0.00003), (4, 2))
        for start, end in [((6, 0), (7, 0)), ((6, 2), (7.00002, 0)), ((6, 2), (6, 0))]:
            space.add_line(start, end)

    assert sorted(areas(dxf(draw))) == pytest.approx([1, 2, 3, 3, 4, 4], abs=1e-3)


def test_blocks_are_placed_and_layers_are_chosen(dxf):
    def draw(space):
        space.doc.blocks.new("wedge").add_lwpolyline([(0, 0), (2, 0), (0, 1)], close=True)
        how = {"rotation": 90, "xscale": -2, "layer": "Parts"}
        space.add_blockref("wedge", (10, 10), dxfattribs=how)
        space.add_lwpolyline(corners(0, 0, 3), close=True, dxfattribs={"layer": "tray"})
        space.doc.layers.add("guides").off()
        space.add_line((0, 0), (9, 1), dxfattribs={"layer": "guides"})

    path = dxf(draw)
    assert [piece.name for piece in tw.pieces_from(path)] == ["wedge", "tray"]
    assert tw.from_dxf(path, layer="parts").equals(shapely.Polygon([(10, 10), (10, 6), (9, 10)]))


def test_files_of_one_puzzle_are_brought_to_one_unit(svg, dxf, tmp_path):
    dxf(lambda space: space.add_lwpolyline(corners(0, 0, 4), close=True), units=ezdxf.units.CM)
    svg('<rect width="20" height="10"/>', 'width="30mm" height="30mm" viewBox="0 0 30 30"')
    text = 'region.dxf = "drawing.dxf"\npieces = {svg = "drawing.svg", count = "any"}'
    (tmp_path / "p.toml").write_text(text)
    assert tw.count(tmp_path / "p.toml") == 36


def test_a_kit_that_was_written_for_cutting_is_read_back(tmp_path):
    for name, unit in ("kit.svg", "10mm"), ("kit.dxf", "cm"):
        tw.save(tw.load("pentominoes"), tmp_path / name, cell=10, gap=0)
        pieces = tw.pieces_from(tmp_path / name, layer="pieces", unit=unit)
        assert tw.count(tw.Puzzle(tw.rectangle(20, 3), pieces)) == 8


def test_an_open_outline_is_refused_with_its_place(svg, dxf):
    drawn = svg('<rect width="1" height="1"/><path d="M3 7 h4 v-4"/>')
    plotted = dxf(lambda space: space.add_lwpolyline([(3, 3), (7, 3), (7, 7)]))
    for path in drawn, plotted:
        with pytest.raises(tw.InputError, match=r"drawing.*open at \(3, 3\)"):
            tw.pieces_from(path)


DOUBLING = "".join(
    f'<g id="g{k}"><use href="#g{k - 1}"/><use href="#g{k - 1}"/></g>' for k in range(1, 40)
)


@pytest.mark.parametrize(
    ("body", "cause"),
    [
        ("", "no closed outline"),
        ("<rect", "SVG cannot be read"),
        ('<path d="M0 0 L1 x"/>', "SVG cannot be read"),
        ('<polygon points="0,0 2,2 2,0 0,2"/>', r"crosses or overlaps itself at \(1, 9\)"),
        ('<polygon points="0,0 1e300,2 2,0"/>', "not a number below"),
        ('<g id="a"><use href="#a"/></g>', "uses itself"),
        (f'<rect id="g0" width="1" height="1"/>{DOUBLING}', "--max-vertices"),
    ],
)
def test_a_faulty_svg_is_refused_with_the_cause(svg, body, cause):
    with pytest.raises(tw.InputError, match=f"drawing.svg: .*{cause}"):
        tw.from_svg(svg(body))


def test_a_faulty_dxf_is_refused_with_the_cause(dxf, tmp_path):
    path = dxf(lambda space: space.add_lwpolyline(corners(0, 0, 1), close=True))
    with pytest.raises(tw.InputError, match="states no unit"):
        tw.from_dxf(path, unit="mm")
    with pytest.raises(tw.InputError, match='unknown layer "top"'):
        tw.from_dxf(path, layer="top")
    for text in path.read_text()[:3000], "a letter":
        path.write_text(text)
        with pytest.raises(tw.InputError, match="DXF cannot be read"):
            tw.from_dxf(path)
    with pytest.raises(tw.InputError, match="cannot be read: No such file"):
        tw.from_dxf(tmp_path / "missing.dxf")
