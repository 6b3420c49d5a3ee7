"""Dissections on the page, where pieces lie at any place and angle."""

from dataclasses import replace

import pytest
from playwright.sync_api import expect

import tilewright as tw
from dissections import polygon, rounded, shards
from driving import choose, click, drag, point, position, saved, settle, upload
from tilewright.play.dissection_game import ANGLE_UNIT, STEP
from tilewright.play.shelf import game_of


def lay_by_hand(page, row, turn, lying):
    """Flip and turn a piece in the tray until it is nearly right, and drop it near its place.

    `lying` has, by piece, whether it is flipped in the tray, and its angle there.
    """
    piece, orientation, x, y = row
    flipped, angle = lying.get(piece, (0, 0))
    slot = page.locator(f'.slot[data-piece="{piece}"]')
    slot.focus()
    if flipped != orientation % 2:
        page.keyboard.press("f")
        angle = -angle
    turns = round((orientation // 2 * ANGLE_UNIT - angle) % 360 / turn)
    for _ in range(turns):
        page.keyboard.press("r")
    lying[piece] = orientation % 2, angle + turns * turn
    near = point(page.locator(".board"), x * STEP + 1.2, y * STEP - 0.9)
    drag(page, point(slot.locator(".shape")), near)
    settle(page)


@pytest.mark.parametrize(("name", "turn"), [("tangram", 45), ("dudeney", 15), ("stomachion", 15)])
def test_pieces_dropped_near_their_places_snap_into_a_solution(page, name, turn):
    rows = game_of(tw.load(name)).position_of(tw.solve(name).tiling).tolist()
    choose(page, name, "As given")
    lying = {}
    # From the outline inwards, so that each piece has something to lie against.
    for row in sorted(rows, key=lambda row: -max(abs(row[2]), abs(row[3]))):
        lay_by_hand(page, row, turn, lying)
    expect(page.locator("#verdict")).to_contain_text("Every piece fits.")


def test_hints_take_back_a_wrong_piece_and_lead_to_a_solution_that_is_saved(page):
    choose(page, "tangram", "As given")
    drag(page, point(page.locator('.slot[data-piece="0"] .shape')), point(page.locator(".board")))
    click(page, "Hint")
    expect(page.locator("#note")).to_contain_text('Take back "large"')
    for _ in range(2 * 8 - 1):
        click(page, "Hint")
    expect(page.locator("#verdict")).to_contain_text("Every piece fits.")
    solved, layout = position(page), saved(page)
    page.keyboard.press("Escape")
    click(page, "As given")
    upload(page, *layout, button="Load…")
    assert len(position(page)) == len(solved) == 7
    expect(page.locator("#verdict")).to_contain_text("Every piece fits.")


def test_overlaps_and_overhangs_are_told_and_marked():
    game = game_of(tw.load("tangram"))
    solved = game.position(game.start("solved", None)["position"])
    assert game.judge(solved)["solved"] and not game.judge(solved)["marks"]
    assert game.judge(solved[:0])["text"] == "0% of the region is covered."
    for rows, text in ([[0, 0, 0, 0]] * 2, "overlap"), ([[0, 0, 45_000_000, 0]], "sticks out"):
        verdict = game.judge(game.position(rows))
        assert text in verdict["text"] and verdict["marks"] and not verdict["solved"]


def test_hints_for_shards_need_no_model():
    region = tw.rectangle(10, 6)
    game = game_of(tw.Puzzle(region, [rounded(each, 4) for each in shards(region, 30, 0)], "free"))
    nearly = game.position(game.start("nearly", None)["position"])
    steps = game.steps(nearly, None, None)
    finished = game.position([*nearly.tolist(), *(step["place"] for step in steps)])
    assert len(steps) == 2 and game.judge(finished)["solved"]
    assert not game.model.encoder.is_made


def test_hints_lead_to_the_fewest_pieces_and_keep_those_that_can_stay():
    tans = [replace(tan, count="any") for tan in tw.piece_set("tangram")]
    puzzle = tw.Puzzle(polygon("0,0 3,0 0,3"), tans, "free", goal="min-pieces")
    first = game_of(puzzle).start("solved", None)["position"][:1]
    game = game_of(puzzle)
    steps = game.steps(game.position(first), None, None)
    verdict = game.judge(game.position(first + [step["place"] for step in steps]))
    assert verdict["solved"] and verdict["text"] == "Pieces used: 4. The best is 4."
