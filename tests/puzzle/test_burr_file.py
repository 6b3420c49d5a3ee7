import gzip

import pytest

import tilewright as tw
from shell import run

pytestmark = pytest.mark.filterwarnings("ignore:.*finds assemblies")
DICUBE, CUBE = ("2 1 1", "##"), ("1 1 1", "#")


def xml(shapes, *problems, grid=0, colours=0):
    voxels = "".join(
        '<voxel x="{}" y="{}" z="{}" type="0">{}</voxel>'.format(*size.split(), cells)
        for size, cells in shapes
    )
    palette = '<color red="1" green="2" blue="3"/>' * colours
    return (
        f'<?xml version="1.0"?>\n<puzzle version="2"><gridType type="{grid}"/>'
        f"<colors>{palette}</colors><shapes>{voxels}</shapes>"
        f"<problems>{''.join(problems)}</problems><comment>Mine</comment></puzzle>"
    )


def problem(*parts, pairs=(), more=""):
    """Shape 0 is the result, and the others are the pieces."""
    shapes = "".join(f'<shape id="{k}" {part}/>' for k, part in enumerate(parts, 1))
    bitmap = "".join(f'<pair piece="{a}" result="{b}"/>' for a, b in pairs)
    return (
        f'<problem state="0" {more}><shapes>{shapes}</shapes><result id="0"/>'
        f"<bitmap>{bitmap}</bitmap></problem>"
    )


BOX = xml([("2 2 2", "#" * 8), DICUBE], problem('count="4"'))


@pytest.fixture
def saved(tmp_path):
    def written(text):
        (path := tmp_path / "mine.xmpuzzle").write_bytes(
            text if isinstance(text, bytes) else text.encode()
        )
        return path

    return written


def test_four_dicubes_fill_a_cube_in_nine_ways_plain_or_gzipped(saved):
    latin = BOX.replace("Mine", "Würfel").encode("latin-1")
    for data in BOX, gzip.compress(BOX.encode()), gzip.compress(latin):
        assert (tw.count(saved(data)), tw.count(saved(data), distinct=True)) == (9, 2)


def test_the_command_says_that_it_takes_nothing_apart(saved):
    done = run("count", saved(BOX))
    assert done.stdout == "9\n"
    assert "does not test whether they can be taken apart" in done.stderr


def test_x_runs_fastest_and_a_screw_is_not_mirrored(saved):
    left, right = ("2 2 2", "##_#___#"), ("2 2 2", "###___#_")
    puzzle = tw.load(saved(xml([left, left], problem(""))))
    assert puzzle.cells[:, :3].tolist() == [[0, 0, 0], [1, 0, 0], [1, 1, 0], [1, 1, 1]]
    assert tw.count(puzzle) == 1
    assert tw.count(saved(xml([left, right], problem("")))) == 0


@pytest.mark.parametrize(
    ("row", "part", "more", "count"),
    [
        ("+++++", 'min="0" max="2"', "", 8),
        ("+++++", 'min="1" max="1"', "", 4),
        ("#++++", 'min="0" max="2"', "", 3),
        ("+++++", 'min="0" max="2"', 'maxHoles="1"', 3),
        ("+++++", 'count="1"', 'maxHoles="1"', 4),
    ],
)
def test_variable_cells_ranges_and_the_limit_on_holes_are_kept(row, part, more, count, saved):
    assert tw.count(saved(xml([("5 1 1", row), DICUBE], problem(part, more=more)))) == count


@pytest.mark.parametrize(
    ("pairs", "count"),
    [([], 1), ([(0, 0)], 2), ([(0, 1)], 3), ([(0, 0), (0, 1)], 4), ([(1, 0), (1, 1)], 1)],
)
def test_a_colour_lies_where_the_file_s_pairs_allow_it(pairs, count, saved):
    shapes = [("4 1 1", "#1#2#2#"), ("1 1 1", "#1"), CUBE]
    text = xml(shapes, problem("", 'count="3"', pairs=pairs), colours=2)
    assert len(list(tw.tilings(saved(text)))) == count


def test_a_problem_is_picked_by_its_number(saved):
    path = saved(xml([("3 1 1", "+++"), CUBE], problem('count="3"'), problem('count="2"')))
    with pytest.raises(tw.InputError, match="from :problem=1 to :problem=2"):
        tw.load(path)
    assert tw.count(f"{path}:problem=1") == 1
    assert tw.count(f"{path}:problem=2") == tw.count(tw.load(path, problem=2)) == 3
    with pytest.raises(tw.InputError, match="problem must be from 1 to 2"):
        tw.load(f"{path}:problem=0")


def test_two_pairs_of_balls_make_a_tetrahedron_in_three_ways(saved):
    shapes = [("2 2 2", "#__#_##_"), ("2 2 1", "#__#")]
    assert tw.count(saved(xml(shapes, problem('count="2"'), grid=2))) == 3


@pytest.mark.parametrize(
    ("text", "fault"),
    [
        (BOX.replace('gridType type="0"', 'gridType type="1"'), "its grid is of triangular prisms"),
        (BOX.replace('version="2"', 'version="3"'), "version 1 or 2"),
        (BOX.replace("<bitmap>", "<hinges/><bitmap>"), 'unknown element "hinges"'),
        (BOX.replace("count=", "mirror='1' count="), 'unknown attribute "mirror"'),
        (BOX.replace('count="4"', 'min="4"'), "needs a whole number as max"),
        (BOX.replace(">##<", ">#+<"), 'piece "S2": it has variable cells'),
        (BOX.replace(">##<", ">#<"), "shape S2: it has 1 voxels, not 2×1×1"),
        (BOX.replace(">##<", ">#1#<"), "it has the colour 1, but the file has 0"),
        (BOX.replace(">##<", ">#x<"), 'it has "x" among its voxels'),
        (BOX.replace('id="1"', 'id="7"'), "it uses shape S8"),
        (BOX.replace('<result id="0"/>', ""), "no result shape"),
        (BOX.replace("\n", '<!DOCTYPE puzzle [<!ENTITY a "##">]>'), "DOCTYPE"),
        (BOX[:-20], "is not valid XML"),
        (xml([CUBE]), "it has shapes only"),
        (xml([DICUBE, CUBE], problem(""), grid=2), r"x \+ y \+ z must be even"),
        (xml([CUBE, ("3 1 1", "#_#")], problem(""), grid=2), "its balls are not joined"),
        (gzip.compress(BOX.encode())[:-12], "cut off or damaged"),
        (gzip.compress(b" " * 11_000_000), "unpacks to at least"),
    ],
    ids=lambda value: value if len(value) < 50 else "",
)
def test_what_cannot_be_honoured_is_refused_with_the_cause(text, fault, saved):
    with pytest.raises(tw.InputError, match=f"mine.xmpuzzle: .*{fault}"):
        tw.load(saved(text))


def test_names_that_do_not_bear_on_assemblies_are_passed_over(saved):
    search = 'timeMs="4" searched="70" searchDepth="0" triedApart="2"'
    text = (
        BOX.replace('state="0"', f'state="2" {search}')
        .replace("</problem>", "<pending><a/></pending><solutionsWithRotations/></problem>")
        .replace("<gridType", '<gridType axy_ortho="" axz_ortho="" ayz_ortho=""')
    )
    assert tw.count(saved(text)) == 9


SCREW = ("2 2 2", "##_#___#")


@pytest.mark.parametrize(
    ("shapes", "parts", "note"),
    [
        ([DICUBE, CUBE, CUBE], ["", "", ""], '"S3" and "S4" have one shape'),
        ([DICUBE, ("1 2 1", "##")], ["", ""], '"S2" and "S3" have one shape'),
        ([DICUBE, SCREW], ['count="2"', 'min="0" max="1"'], '"S3" is chiral and has a range'),
        ([DICUBE, SCREW], ['min="0" max="2"', 'count="1"'], None),
        ([DICUBE, CUBE], ["", 'count="2"'], None),
    ],
)
def test_a_file_that_burrtools_may_count_otherwise_is_pointed_out(
    shapes, parts, note, saved, recwarn
):
    tw.load(saved(xml([("4 1 1", "####"), *shapes], problem(*parts))))
    notes = [str(each.message) for each in recwarn if "BurrTools" in str(each.message)]
    assert [note in each for each in notes] == ([True] if note else [])
