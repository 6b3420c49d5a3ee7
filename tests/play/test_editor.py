"""The editor in a real browser, painted by real clicks, touches and keys."""

import json
import subprocess
import sys

import numpy as np
import pytest
from playwright.sync_api import expect

import tilewright as tw
from driving import PHONE, choose, downloaded, drag, follow_hints, point, swipe
from tilewright.geometry.lattices import LATTICES

# A block of periods, one piece's cells, and the tilings by any number of it, counted by hand.
DRAWINGS = {
    "square": ((4, 2), [(0, 0, 0), (1, 0, 0)], 5),  # Fibonacci's
    "quarter-square": ((3, 1), [(0, 0, 0), (0, 0, 1)], 8),  # each square is halved in two ways
    "triangle": ((2, 2), [(0, 0, 0), (0, 0, 1)], 1),  # each sharp corner forces the next
    "drafter": ((1, 1), [(0, 0, kind) for kind in range(6)], 1),  # two whole triangles
    "hexagon": ((3, 2), [(0, 0, 0), (1, 0, 0)], 3),  # slanting pairs leave an odd part
}


@pytest.fixture
def editor(tab, address):
    tab.goto(f"{address}draw.html")
    expect(tab.locator("#headline")).to_contain_text("the region has no cells yet")
    return tab


def at(page, cell, lattice="square"):
    x, y = LATTICES[lattice].centres(np.array(cell))
    return point(page.locator("#canvas"), x, -y)


def block(page, width, height, lattice="square"):
    page.click("#block")
    drag(page, at(page, (0, 0, 0), lattice), at(page, (width - 1, height - 1, 0), lattice))
    page.click("#block")


def piece(page, cells, count, lattice="square"):
    page.click("#add-piece")
    for cell in cells:
        page.mouse.click(*at(page, cell, lattice))
    page.get_by_label("Count", exact=True).fill(count)


def expect_count(page, count):
    expect(page.locator("#answer")).to_have_attribute("data-count", str(count))


@pytest.mark.parametrize("lattice", [k for k, each in LATTICES.items() if each.dimension == 2])
def test_a_drawing_gives_the_same_count_on_the_command_line(editor, lattice, tmp_path):
    size, cells, count = DRAWINGS[lattice]
    editor.get_by_label("Lattice").select_option(lattice)
    block(editor, *size, lattice)
    piece(editor, cells, "any", lattice)
    expect_count(editor, count)
    path = downloaded(editor, tmp_path, "Puzzle file")
    command = [sys.executable, "-m", "tilewright", "count", path, "--json"]
    assert json.loads(subprocess.check_output(command))["count"] == count


def test_the_answer_follows_each_edit_and_undo_and_a_reload(editor):
    answer = editor.locator("#answer")
    block(editor, 4, 4)
    editor.reload()
    expect(answer).to_contain_text("there are no pieces yet")
    piece(editor, [(0, 0, 0), (1, 0, 0)], "7")
    expect(answer).to_have_text(
        "No solution. The region has 16 cells and the pieces 14: 2 too few."
    )
    editor.get_by_role("button", name="Region").click()
    for corner in (0, 0, 0), (3, 3, 0):
        editor.mouse.click(*at(editor, corner))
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
    editor.keyboard.press("Control+z")
    editor.get_by_label("Add a rule").select_option("meet")
    expect_count(editor, 2)
    expect(answer).to_contain_text("Exactly one solution")
    editor.get_by_role("button", name="New").click()
    editor.keyboard.press("Control+z")
    editor.get_by_role("link", name="Play it").click()
    expect(editor.locator(".rules")).to_contain_text("At most 3 pieces")


def test_colours_zones_and_sets_are_painted_and_added(editor):
    block(editor, 3, 2)
    editor.get_by_label("Add a set").select_option("set dominoes")
    editor.locator(".slot").last.click()
    editor.get_by_label("Count", exact=True).fill("2")
    piece(editor, [(0, 0, 0), (1, 0, 0)], "1")
    expect_count(editor, 9)
    editor.get_by_label("Add a rule").select_option("zone")
    editor.mouse.click(*at(editor, (0, 0, 0)))
    editor.get_by_label("Pieces", exact=True).fill("A")
    expect_count(editor, 3)
    editor.get_by_role("button", name="A × 1").click()
    editor.get_by_role("button", name="red", exact=True).click()
    for cell in (0, 0, 0), (1, 0, 0):
        editor.mouse.click(*at(editor, cell))
    editor.get_by_role("button", name="Region").click()
    editor.get_by_role("button", name="blue", exact=True).click()
    editor.mouse.click(*at(editor, (1, 0, 0)))
    expect_count(editor, 2)


def test_typed_tiles_with_pairs_of_ones_own_are_counted_downloaded_and_played(editor, tmp_path):
    editor.get_by_label("Lattice").select_option("edge tiles")
    editor.get_by_label("Rows", exact=True).fill("1")
    editor.get_by_label("Which labels match").select_option("pairs")
    for number, line in enumerate(["<b>cat head o o o", "dog tail o o o"], 1):
        editor.get_by_label(f"Tile {number} name").focus()
        for word in line.split():
            editor.keyboard.type(word)
            editor.keyboard.press("Tab")
    editor.get_by_label("Border label").fill("o")
    expect(editor.locator("#headline")).to_contain_text('say what the label "head" matches')
    editor.get_by_label("Pairs", exact=True).fill("head tail")
    expect_count(editor, 2)
    path = downloaded(editor, tmp_path, "Puzzle file")
    assert (tw.count(path), tw.load(path).names) == (2, ["<b>cat", "dog"])
    editor.get_by_role("link", name="Play it").click()
    expect(editor.locator(".legend")).to_contain_text("HEADtail meets headTAIL")
    follow_hints(editor)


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
    swipe(editor, at(editor, (0, 0, 0)), at(editor, (3, 0, 0)))
    editor.click("#add-piece")
    editor.locator("#canvas").focus()
    for key in "ArrowUp", "Space", "ArrowUp", "Space":
        editor.keyboard.press(key)
    expect(editor.locator("#balance")).to_contain_text("4 cells and the pieces 2: 2 too few")
    assert editor.evaluate("document.documentElement.scrollWidth") == PHONE["viewport"]["width"]
