"""The editor in a real browser, painted by real clicks, touches and keys."""

import json
import subprocess
import sys
from itertools import combinations

import numpy as np
import pytest
import shapely
from playwright.sync_api import expect

import tilewright as tw
from driving import (
    PHONE,
    cell,
    choose,
    downloaded,
    drag,
    draw_piece,
    expect_count,
    focused,
    follow_hints,
    new_drawing,
    paint_block,
    saved,
    swipe,
    touch,
    type_tiles,
)
from processes import wait_for
from tilewright.geometry.lattices import LATTICES

# A block of periods, one piece's cells, and the tilings by any number of it, counted by hand.
DRAWINGS = {
    "square": ((4, 2), [(0, 0, 0), (1, 0, 0)], 5),  # Fibonacci's
    "quarter-square": ((3, 1), [(0, 0, 0), (0, 0, 1)], 8),  # each square is halved in two ways
    "triangle": ((2, 2), [(0, 0, 0), (0, 0, 1)], 1),  # each sharp corner forces the next
    "drafter": ((1, 1), [(0, 0, kind) for kind in range(6)], 1),  # two whole triangles
    "hexagon": ((3, 2), [(0, 0, 0), (1, 0, 0)], 3),  # slanting pairs leave an odd part
}


@pytest.mark.parametrize("lattice", [k for k, each in LATTICES.items() if each.dimension == 2])
def test_a_drawing_gives_the_same_count_on_the_command_line(editor, lattice, tmp_path):
    size, cells, count = DRAWINGS[lattice]
    new_drawing(editor, lattice)
    paint_block(editor, *size, lattice)
    draw_piece(editor, cells, "any", lattice)
    expect_count(editor, count)
    path = downloaded(editor, tmp_path, "Puzzle file")
    command = [sys.executable, "-m", "tilewright", "count", path, "--json"]
    assert json.loads(subprocess.check_output(command))["count"] == count


def test_the_answer_follows_each_edit_and_undo_and_a_reload(editor):
    answer = editor.locator("#answer")
    paint_block(editor, 4, 4)
    editor.reload()
    expect(answer).to_contain_text("there are no pieces yet")
    draw_piece(editor, [(0, 0, 0), (1, 0, 0)], "7")
    expect(answer).to_have_text(
        "No solution. The region has 16 cells and the pieces 14: 2 too few."
    )
    editor.get_by_role("button", name="Region").click()
    for corner in (0, 0, 0), (3, 3, 0):
        editor.mouse.click(*cell(editor, *corner))
    expect(editor.locator("#detail")).to_contain_text("the region weighs")
    expect(editor.locator("#picture")).to_contain_text("The best partial cover fills 12")
    editor.reload()
    for _ in range(2):
        editor.get_by_role("button", name="Undo").click()
    editor.get_by_role("button", name="A × 7").click()
    editor.get_by_label("Count", exact=True).fill("8")
    expect_count(editor, 36)
    expect(answer).to_contain_text("Many solutions")
    editor.get_by_label("Joined sides").select_option("both")
    expect_count(editor, 272)
    editor.get_by_label("Joined sides").press("Control+z")
    editor.get_by_label("Add a rule").select_option("meet")
    expect_count(editor, 2)
    expect(answer).to_contain_text("Exactly one solution")
    editor.get_by_role("button", name="New").click()
    expect(answer).to_contain_text("no cells yet")
    editor.go_back()
    expect_count(editor, 2)
    editor.get_by_role("link", name="Play it").click()
    expect(editor.locator(".rules")).to_contain_text("At most 3 pieces")


def test_colours_zones_and_sets_are_painted_and_added(editor):
    paint_block(editor, 3, 2)
    editor.get_by_label("Add a set").select_option("set dominoes")
    editor.locator(".slot").last.click()
    editor.get_by_label("Count", exact=True).fill("2")
    draw_piece(editor, [(0, 0, 0), (1, 0, 0)], "1")
    expect_count(editor, 9)
    editor.get_by_label("Add a rule").select_option("zone")
    editor.mouse.click(*cell(editor, 0, 0))
    editor.get_by_label("Pieces", exact=True).fill("A")
    expect_count(editor, 3)
    editor.get_by_role("button", name="A × 1").click()
    editor.get_by_role("button", name="red", exact=True).click()
    for each in (0, 0, 0), (1, 0, 0):
        editor.mouse.click(*cell(editor, *each))
    editor.get_by_role("button", name="Region").click()
    editor.get_by_role("button", name="blue", exact=True).click()
    editor.mouse.click(*cell(editor, 1, 0))
    expect_count(editor, 2)


def test_joints_parts_and_bonuses_have_forms(editor):
    paint_block(editor, 4, 2)
    draw_piece(editor, [(0, 0, 0), (1, 0, 0)], "4")
    editor.get_by_label("Add a rule").select_option("longest_joint")
    editor.get_by_label("At most", exact=True).fill("2")
    expect_count(editor, 4)
    editor.get_by_label("Add a rule").select_option("connected")
    editor.get_by_label("Add a rule").select_option("bonus")
    editor.get_by_label("Pieces", exact=True).fill("A, A")
    editor.get_by_label("Bonus", exact=True).fill("1.5")
    editor.get_by_label("Goal").select_option("max-value")
    expect(editor.get_by_text("The best is 10.")).to_be_visible()


def test_typed_tiles_with_pairs_of_ones_own_are_counted_downloaded_and_played(editor, tmp_path):
    new_drawing(editor, "edge tiles")
    editor.get_by_label("Rows", exact=True).fill("1")
    editor.get_by_label("Border label").fill("o")
    type_tiles(editor, {1: ["head", *"ooo"], 2: ["tail", *"ooo"]})
    expect(editor.locator("#headline")).to_have_text("Not a puzzle yet: say which labels match.")
    editor.get_by_role("button", name="Match “head” with “tail”").click()
    expect_count(editor, 2)

    name = "<b>the cat with a long name"
    editor.get_by_label("Tile 1 name").fill(name)
    type_tiles(editor, {1: ["red head", *"ooo"], 2: ["red tail", "o", "A-", "o"]})
    type_tiles(editor, {3: ["A+", "o", "-1", "o"], 4: ["1", *"ooo"]})
    expect(editor.locator("#headline")).to_contain_text('say what the label "-1" matches')
    editor.get_by_label("Pairs", exact=True).fill("red head = red tail, A+ A-, 1 -1")
    expect_count(editor, 2)
    path = downloaded(editor, tmp_path, "Puzzle file")
    assert (tw.count(path), tw.load(path).names[0]) == (2, name)

    editor.get_by_role("link", name="Play it").click()
    legend = ["1 meets -1", "A+ meets A-", "o: the border", "red head meets red tail"]
    for line in legend:
        expect(editor.locator(".legend")).to_contain_text(line)
    words = editor.locator(".tile").first.locator("text")
    expect(words).to_have_text(["red head", *"ooo", name])
    boxes = [word.bounding_box() for word in words.all()]
    areas = [shapely.box(b["x"], b["y"], b["x"] + b["width"], b["y"] + b["height"]) for b in boxes]
    assert not any(one.intersects(other) for one, other in combinations(areas, 2))
    follow_hints(editor)
    file_name, text = saved(editor)
    (tmp_path / file_name).write_text(text)
    assert tw.check(path, tmp_path / file_name).status == "solved"


def test_a_catalogue_puzzle_is_edited_and_taken_away_in_every_form(page, tmp_path):
    choose(page, "t")
    page.get_by_role("button", name="Edit this puzzle").click()
    expect(page.locator("#picture svg")).to_be_visible()
    openings = {"toml": b"name", "lp": b"\\", "svg": b"<svg", "png": b"\x89PNG", "pdf": b"%PDF"}
    for choice in page.locator("#takeaway option").all_text_contents():
        path = downloaded(page, tmp_path, choice)
        assert path.stat().st_size > 200
        assert path.read_bytes().startswith(openings.get(path.suffix[1:], b""))
    assert tw.count(tmp_path / "t.toml") == tw.count("t")


@pytest.mark.parametrize("tab", [PHONE], indirect=True)
def test_cells_are_painted_by_touch_and_by_keys(editor):
    swipe(editor, cell(editor, 0, 0), cell(editor, 3, 0))
    editor.click("#add-piece")
    editor.locator("#canvas").focus()
    for key in "ArrowUp", "Space", "ArrowUp", "Space":
        editor.keyboard.press(key)
    expect(editor.locator("#balance")).to_contain_text("4 cells and the pieces 2: 2 too few")
    assert editor.evaluate("document.documentElement.scrollWidth") == PHONE["viewport"]["width"]


def test_the_view_stays_as_the_user_set_it(editor):
    canvas = editor.locator("#canvas")
    editor.click("#closer")
    origin = cell(editor, 0, 0)
    box, side = canvas.bounding_box(), cell(editor, 1, 0)[0] - origin[0]
    for k in range(5):  # along the top edge
        editor.mouse.click(box["x"] + 30 + k * side, box["y"] + 4)
        assert cell(editor, 0, 0) == pytest.approx(origin, abs=0.5)
    editor.get_by_label("Add a set").select_option("set pentominoes")
    expect(editor.locator("#balance")).to_contain_text("5 cells and the pieces 60")
    editor.get_by_label("Goal").select_option("max-area")
    expect(editor.locator("#headline")).to_have_text("The best is 5.")  # so they are in a row
    editor.get_by_role("button", name="L", exact=True).click()
    editor.get_by_role("button", name="Region").click()
    assert cell(editor, 0, 0) == pytest.approx(origin, abs=0.5)

    editor.click("#move")
    drag(editor, (300, 300), (340, 270))
    editor.mouse.wheel(0, -100)
    moved = [origin[0] + 40, origin[1] + 70]
    wait_for(lambda: cell(editor, 0, 0) == pytest.approx(moved, abs=0.5))
    expect(editor.locator("#balance")).to_contain_text("5 cells")


@pytest.mark.parametrize("tab", [PHONE], indirect=True)
def test_two_fingers_zoom_and_pan_and_paint_nothing(editor):
    side = cell(editor, 1, 0)[0] - cell(editor, 0, 0)[0]
    start = np.array([cell(editor, 3, 4), cell(editor, 5, 4)])
    end = np.array([cell(editor, 3, 3), cell(editor, 7, 3)])
    touch(editor, np.linspace(start, end, 5))
    assert cell(editor, 3, 4) == pytest.approx(end[0], abs=side / 2)
    assert cell(editor, 5, 4) == pytest.approx(end[1], abs=side / 2)
    expect(editor.locator("#undo")).to_be_disabled()


def test_tiles_keep_the_numbers_of_their_rows(editor):
    new_drawing(editor, "edge tiles")
    editor.get_by_label("Rows", exact=True).fill("1")
    type_tiles(editor, {1: "aAaa", 3: ["a", "a", "a", ""]})
    expect(editor.locator("#headline")).to_contain_text("tile 3: each of its four sides")
    editor.get_by_label("Tile 3 left").fill("a")
    editor.get_by_role("link", name="Play it").click()
    expect(editor.locator(".tag")).to_have_text(["1", "3"])


def test_rules_follow_a_renamed_piece_and_a_field_has_its_own_undo(editor):
    paint_block(editor, 3, 1)
    draw_piece(editor, [(0, 0)], "1")
    draw_piece(editor, [(0, 0)], "2")
    editor.get_by_label("Add a rule").select_option("apart")
    rule, name = editor.get_by_label("Pieces", exact=True), editor.get_by_label("Name", exact=True)
    rule.fill("b")
    expect_count(editor, 1)
    name.select_text()
    name.press_sequentially("A, twice")  # on the way it is spelt like the other piece
    expect(rule).to_have_value("A, twice")
    expect_count(editor, 1)
    title = editor.get_by_label("Title")
    for _ in range(2):  # the second time the field has nothing of its own to undo
        title.press("Control+z")
    expect(name).to_have_value("A, twice")
    title.press_sequentially("mine")
    title.press("Control+z")
    expect(title).not_to_have_value("mine")
    expect(name).to_have_value("A, twice")


def test_advice_is_in_the_editors_own_words_and_dominoes_come_in_any_number(editor):
    paint_block(editor, 4, 2)
    editor.get_by_label("Add a set").select_option("set dominoes")
    expect_count(editor, 5)
    editor.get_by_label("Add a rule").select_option("apart")
    expect(editor.locator("#detail")).to_contain_text("It is possible if rule 1 is dropped.")
    editor.get_by_role("button", name="Remove rule 1").click()
    editor.locator(".slot").last.click()
    editor.get_by_label("Count", exact=True).fill("3")
    expect(editor.locator("#detail")).to_contain_text("choose the goal “Fit all the pieces in”")
    editor.get_by_label("Goal").select_option(label="Fit all the pieces in")
    expect(editor.locator("#headline")).to_contain_text("Many solutions")


def test_keys_move_through_the_editors_menus_and_only_enter_acts(editor):
    paint_block(editor, 2, 2)
    address = editor.url
    for label in "Lattice", "Start from a puzzle", "Add a set", "Add a rule":
        editor.get_by_label(label).press("ArrowDown")
        expect(editor.locator("#note")).to_contain_text("Press Enter to choose")
    editor.keyboard.press("ArrowDown")
    editor.keyboard.press("Enter")
    expect(editor.locator(".rule strong")).to_have_text("1. The first touches the second")
    assert (editor.url, focused(editor), editor.locator(".slot").count()) == (address, "rule", 2)
    expect(editor.get_by_label("Lattice")).to_have_value("square")
