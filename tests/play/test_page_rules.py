"""Rules, colours, marked sides and joins, played in a real browser."""

import pytest
from playwright.sync_api import expect

import tilewright as tw
from driving import choose, click, drag, expect_win, follow_hints, point, position, settle, upload

RING = 'wrap = "x"\nregion.rectangle = [4, 1]\npieces = [{ rectangle = [2, 1], count = 2 }]'
TILES = 'board = "2x2"\nmatch = "equal"\nborder = "o"\n%s\ntiles = ["o p q o", "o o r p", %s]'
EDGES = {
    "flip": TILES % ('moves = "flip"', '"q s o o", "r s o o"'),
    "spare": TILES % ("", '"q s o o", "r o o s", { sides = "z z z z", count = [0, 1] }'),
    "max-area": TILES % ('goal = "max-area"', '"q s o o", "z z z z"'),
}


def test_the_rules_are_stated_and_moves_win(page):
    for name, aim in {
        "tatami": "At most 3 pieces may meet at a point.",
        "chequered-pentominoes": "must lie on the same colour",
        "macmahon": "the border must show red",
        "jeandel-rao": "Touching sides must be equal.",
    }.items():
        choose(page, name, "Nearly solved")
        expect(page.locator(".rules")).to_contain_text(aim)
        follow_hints(page)


def test_a_piece_across_a_join_shows_on_both_sides(page):
    upload(page, "ring.toml", RING)
    board, slot = page.locator(".board"), page.locator(".slot .shape")
    drag(page, point(slot), point(board, 0.1, -0.5))
    expect(page.locator(".piece .shape")).to_have_count(2)
    drag(page, point(slot), point(board, 1, -0.5))
    expect(page.locator("#verdict")).to_have_text("Pieces overlap.")
    page.keyboard.press("u")
    drag(page, point(slot), point(board, 2, -0.5))
    expect_win(page)


@pytest.mark.parametrize("kind", EDGES)
def test_edge_puzzles_with_a_tray_are_won_saved_and_loaded(page, kind, tmp_path):
    upload(page, "tiles.toml", EDGES[kind])
    follow_hints(page)
    won = position(page)
    with page.expect_download() as download:
        page.keyboard.press("s")
    download.value.save_as(saved := tmp_path / download.value.suggested_filename)
    (puzzle := tmp_path / "tiles.toml").write_text(EDGES[kind])
    assert len(tw.check(puzzle, saved).tiling.table) == (3 if kind == "max-area" else 4)
    click(page, "As given")
    upload(page, saved.name, saved.read_text(), "Load…")
    settle(page)
    assert position(page) == won
