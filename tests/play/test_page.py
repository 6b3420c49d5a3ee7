"""The page in a real browser, played by real clicks, drags, touches and keys."""

import re

import numpy as np
import pytest
from playwright.sync_api import expect

import tilewright as tw
from driving import (
    PHONE,
    STRIP,
    choose,
    click,
    drag,
    expect_win,
    follow_hints,
    point,
    position,
    settle,
    swipe,
    tile,
    upload,
)
from tilewright.puzzle.edges.moves import moves_to


def test_tile_match_is_won_by_clicks_and_drags(page):
    moves = moves_to(tw.solve("tile-match").tiling)
    for move in moves:
        expect(page.locator("#won")).to_be_hidden()
        if move.other:
            drag(page, tile(page, *move.place), tile(page, *move.other))
        else:
            page.mouse.click(*tile(page, *move.place))
    expect_win(page)
    expect(page.locator("#score")).to_have_text(f"Solved in {len(moves)} moves, without a hint.")
    page.keyboard.press("u")
    expect(page.locator("#won")).to_be_hidden()
    expect(page.locator("#verdict")).not_to_have_text("12 of 12 edges match.")


def test_the_t_puzzle_is_won_by_turning_flipping_and_dragging(page):
    choose(page, "t")
    tiling = tw.solve("t").tiling
    origin = tiling.puzzle.frame.origin
    for placement in tiling.placements:
        slot = page.locator(".slot", has_text=placement.piece)
        centre = np.array(placement.shape.centroid.coords[0])
        wanted = (np.array(placement.shape.exterior.coords) - centre) * (1, -1)
        slot.click()
        for button in ["#turn"] * 3 + ["#flip"] + ["#turn"] * 4:
            outline = re.findall(r"(-?[\d.]+),(-?[\d.]+)", slot.locator("path").get_attribute("d"))
            apart = np.abs(np.array(outline, float)[:, None] - wanted).sum(axis=2)
            if apart.min(axis=1).max() < 0.01:
                break
            page.click(button)
        # Dropped a little off, it snaps into place.
        goal = point(page.locator(".board"), *((centre - origin) * (1, -1) + (0.3, -0.2)))
        drag(page, point(slot.locator(".shape")), goal)
    expect_win(page)


@pytest.mark.parametrize("name", ["crazy-turtle", "trinity"])
def test_hints_alone_win_from_a_shuffle_and_a_wrong_move(page, name):
    choose(page, name, "Shuffled")
    if name == "trinity":
        for _ in range(2):
            page.locator(".slot:enabled").first.press("Enter")
        expect(page.locator("#verdict")).to_have_text("Pieces overlap.")
    follow_hints(page)


@pytest.mark.parametrize("name", ["insects", "t"])
def test_a_saved_layout_comes_back_after_the_page_is_reloaded(page, name):
    choose(page, name, "Nearly solved")
    before = position(page)
    with page.expect_download() as download:
        page.keyboard.press("s")
    page.reload()
    settle(page)
    assert position(page) == before
    click(page, "As given")
    assert position(page) != before
    saved = download.value
    upload(page, saved.suggested_filename, saved.path().read_text(), "Load…")
    assert position(page) == before


def test_a_piece_named_script_stays_text(page):
    name = "<script>document.title = 1</script><img src=x>"
    upload(page, "<b>.toml", STRIP % name)
    expect(page.locator(".slot span").first).to_have_text(name)
    expect(page.locator("#name")).to_have_text("<b>")
    click(page, "Play moves")
    expect_win(page)
    expect(page.locator("#moves")).to_contain_text(name)
    expect(page.locator(".piece").filter(has_text="<script>")).to_have_count(1)
    assert page.locator("body script, main img, aside img, b").count() == 0


def test_all_solutions_are_found_stepped_through_and_played(page):
    given = position(page)
    click(page, "Find all")
    expect(page.locator("#found")).to_have_text(re.compile(r"8 solutions, found in [\d.]+ m?s\."))
    seen = set()
    for _ in range(9):
        page.keyboard.press(".")
        settle(page)
        expect(page.locator("#verdict")).to_have_text("12 of 12 edges match.")
        seen.add(tuple(position(page)))
    assert len(seen) == 8
    page.keyboard.press("u")
    assert position(page) == given
    click(page, "Nearly solved")
    click(page, "Play moves")
    expect_win(page)


def test_both_kinds_are_played_by_keys_alone(page):
    upload(page, "pair.txt", "1x2\nAxyz\nxayz")
    expect(page.locator("#name")).to_have_text("pair")
    settle(page)
    for key in "ArrowLeft Space ArrowRight Space Enter Enter Enter".split():  # noqa: SIM905
        page.keyboard.press(key)
    expect_win(page)
    upload(page, "strip.toml", STRIP % "bar")
    page.locator(".slot").first.focus()
    for key in "r Enter ArrowLeft Enter Enter ArrowRight".split():  # noqa: SIM905
        page.keyboard.press(key)
    expect_win(page)


@pytest.mark.parametrize("tab", [PHONE], indirect=True)
def test_both_kinds_are_played_by_touch_on_a_phone(page):
    page.touchscreen.tap(*tile(page, 0, 0))
    expect(page.locator('[data-tile="0"]')).to_have_attribute("data-turns", "1")
    swipe(page, tile(page, 0, 0), tile(page, 2, 1))
    expect(page.locator('[data-tile="0"]')).to_have_attribute("data-place", "7")
    expect(page.locator('[data-tile="0"]')).to_have_attribute("data-turns", "1")
    choose(page, "dominoes")
    board = page.locator(".board")
    swipe(page, point(page.locator(".slot .shape")), point(board, 2, -1.5))
    expect(page.locator(".piece")).to_have_count(1)
    before = position(page)
    swipe(page, point(page.locator(".piece .shape")), point(board, 2, -5.5))
    expect(page.locator(".piece")).not_to_have_attribute("data-row", before[0])
    assert page.evaluate("document.documentElement.scrollWidth") == PHONE["viewport"]["width"]


def test_play_goes_on_during_a_slow_search_which_can_be_cancelled(page):
    choose(page, "pram")
    page.click("#find")
    page.locator(".slot").first.press("Enter")
    expect(page.locator("#verdict")).to_have_text("1% of the region is covered.")
    click(page, "Cancel")
    expect(page.locator("#found")).to_contain_text("there may be more")


def test_parameters_apply_and_have_an_address(page):
    choose(page, "pentominoes")
    page.get_by_label("one sided").check()
    page.get_by_label("width").fill("15")
    page.get_by_label("width").press("Enter")
    expect(page.locator("#name")).to_have_text("pentominoes width=15 one_sided=true")
    expect(page.locator(".slot")).to_have_count(18)
    assert page.url.endswith("/#pentominoes:width=15:one_sided=true")
    page.goto(page.url.replace("15:one_sided=true", "12:height=5"))
    expect(page.locator("#name")).to_have_text("pentominoes width=12 height=5")
    expect(page.get_by_label("width")).to_have_value("12")
