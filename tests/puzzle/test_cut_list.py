import pytest

import tilewright as tw
from shell import refusal

CLEAN = [("side", 600.0, 400.5, 2), ("top", 1200.0, 300.0, 1)]


def loaded(tmp_path, text, entry=""):
    (tmp_path / "list.csv").write_bytes(text.encode())
    path = tmp_path / "job.toml"
    path.write_text(
        'lattice = "free"\ngoal = "pack"\nregion.rectangle = [2440, 1220]\n'
        f'[[pieces]]\ntable = "list.csv"\n{entry}'
    )
    return tw.load(path)


def rows(puzzle):
    pairs = zip(puzzle.pieces, puzzle.counts[:, 0], strict=True)
    return [(piece.name, *piece.shape.bounds[2:], count) for piece, count in pairs]


@pytest.mark.parametrize(
    "text",
    [
        "name,width,height,count\nside,600,400.5,2\ntop,1200,300,1\n",
        "\ufeffName;Width;Height;Qty\r\nside;600;400,5;2\r\ntop;1200,00;300;1\r\n;;;\r\n",
        "sep=;\nKitchen, left wall\n\nHEIGHT (mm);label;Width [mm];Quantity\n400.5;side;600;2\n"
        "\n300;top;1200;\n",
        'name\twidth\theight\tcount\t\r"side"\t 600 \t400.50\t2.0\t\rtop\t1.2E+03\t300\t1\t\r',
        'name, width, height, count\nside, 600, "400,5", 2\ntop, 1200, 300\nTotal,,,3\n',
    ],
)
def test_a_cut_list_is_read_as_spreadsheets_save_it(tmp_path, text):
    assert rows(loaded(tmp_path, text)) == CLEAN


def test_a_row_has_its_own_range_cost_and_moves(tmp_path):
    text = "width,height,count,cost,moves\n5,4,0..3,2.5,Slide\n5,3,any,,\n"
    puzzle = loaded(tmp_path, text)
    assert puzzle.counts.tolist() == [[0, 3], [0, float("inf")]]
    assert [(piece.cost, piece.moves) for piece in puzzle.pieces] == [(2.5, "slide"), (1, None)]
    doubled = loaded(tmp_path, text, "count = 2\ncost = 7")
    assert doubled.counts[0].tolist() == [0, 6] and doubled.pieces[0].cost == 7


def test_a_row_that_adds_up_the_sizes_is_no_piece(tmp_path):
    with pytest.warns(UserWarning, match="line 3: it is read as a row of totals"):
        puzzle = loaded(tmp_path, "name;width;height;cost\na;1 200;4;2,50 €\nTotal;1200;4;2,5\n")
    assert rows(puzzle) == [("a", 1200, 4, 1)] and puzzle.pieces[0].cost == 2.5


def test_a_column_that_is_not_read_is_named(tmp_path):
    with pytest.warns(UserWarning, match='list.csv: these columns are not read: "cuont"'):
        loaded(tmp_path, "width,height,cuont\n5,4,3\n")


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("name,width,length\na,5,4\n", 'there is no heading "height"'),
        ("5,4\n", 'there is no heading "width" or "height"'),
        ("width,height\n", "there is no row below the headings"),
        ("width,height\n5,4\n0,4\n", "line 3: the width must be above 0, not 0"),
        ("width,height\n5,\n", "line 2: the height is missing"),
        ('width,height\n"1,200",4\n', "line 2: the width 1,200 can be read in two ways"),
        ("width;height\n1.200;4\n", "write 1200 or 1.2000"),
        ("width,height\n5,4,5\n", "line 2: it has more cells than there are headings"),
        ("width,height\n5 in,4\n", 'the width must be a plain number, not "5 in"'),
        ("width (cm),height (mm)\n5,4\n", "the sizes are in cm and mm"),
        ("width,height,count,qty\n5,4,1,2\n", '"count" and "qty" mean the same'),
        ("width,height,count\n5,4,1.5\n", "line 2: count must be a whole number"),
        ("width,height,depth\n5,4,1\n", "it is a box, but the region is flat"),
    ],
)
def test_a_fault_in_a_cut_list_is_named(tmp_path, text, words):
    with pytest.raises(tw.InputError) as fault:
        loaded(tmp_path, text)
    assert words in str(fault.value)


def test_the_command_gives_one_line_for_a_missing_heading(tmp_path):
    with pytest.raises(tw.InputError):
        loaded(tmp_path, "width,tall\n5,4\n")
    line = refusal("solve", "job.toml", cwd=tmp_path)
    assert 'job.toml: piece 1: list.csv: there is no heading "height"' in line
