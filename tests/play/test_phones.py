"""The page on phones, upright and held sideways, played by touch."""

import numpy as np
import pytest
from playwright.sync_api import expect

from driving import (
    PHONES,
    cell,
    choose,
    click,
    expect_count,
    follow_hints,
    point,
    reach,
    swipe,
    tile,
)

COMPASS = [(x, y) for x in (-1, 0, 1) for y in (-1, 0, 1) if x or y]


def on_phones(slow=()):
    """Run a test at each size. At the widths in `slow` it runs only with the slow tests."""
    sizes = [
        pytest.param(
            phone,
            id="{width}x{height}".format(**phone["viewport"]),
            marks=[pytest.mark.slow] if phone["viewport"]["width"] in slow else [],
        )
        for phone in PHONES
    ]
    return pytest.mark.parametrize("tab", sizes, indirect=True)


def expect_on_screen(page, *selectors):
    for selector in selectors:
        expect(page.locator(selector)).to_be_in_viewport(ratio=0.99)
    extent = "[document.documentElement.scrollWidth, document.documentElement.scrollHeight]"
    assert page.evaluate(extent) == list(page.viewport_size.values())


def expect_large(page, selector):
    """Sideways it takes most of the height, and upright at least half of the width."""
    expect_on_screen(page, selector)
    box, screen = page.locator(selector).bounding_box(), page.viewport_size
    if screen["width"] > screen["height"]:
        assert box["height"] > 0.6 * screen["height"]
    else:
        assert box["width"] > 0.5 * screen["width"]


@on_phones()
def test_the_board_is_large_and_the_bar_is_always_in_sight_and_covers_nothing(page):
    expect_large(page, ".frame")
    choose(page, "pentominoes", "Nearly solved")
    expect_large(page, ".flat .region")
    page.tap("#hint")
    expect(page.locator("#note-action")).to_have_text("Do it")
    expect_on_screen(page, "#hint", "#note", "#note-action", ".slot.wanted")
    page.tap("#note-action")
    follow_hints(page)
    expect_on_screen(page, "#won", ".flat .region")
    banner, board = (page.locator(each).bounding_box() for each in ("#won", ".flat .region"))
    assert banner["x"] > board["x"] + board["width"] or banner["y"] > board["y"] + board["height"]
    page.get_by_role("button", name="Dismiss").tap()
    expect(page.locator("#won")).to_be_hidden()

    choose(page, "heptominoes")
    reach(page, page.locator("#find")).tap()
    page.locator("#edit").scroll_into_view_if_needed()
    expect(page.locator("#note-action")).to_have_text("Cancel")
    expect_on_screen(page, "#hint", "#note", "#note-action")
    page.tap("#note-action")
    expect(page.locator("#found")).to_contain_text("Stopped early")


@on_phones(slow=[390, 844])
def test_a_finger_drags_in_every_direction(page):
    for dx, dy in COMPASS:
        middle = page.locator('.tile[data-place="4"]').get_attribute("data-tile")
        swipe(page, tile(page, 1, 1), tile(page, 1 + dy, 1 + dx))
        moved = page.locator(f'[data-tile="{middle}"]')
        expect(moved).to_have_attribute("data-place", str(4 + 3 * dy + dx))

    choose(page, "dominoes")
    board, address = page.locator(".board"), page.url
    for laid, way in enumerate(COMPASS, 1):
        start = np.array(point(page.locator(".slot .shape")))
        swipe(page, start, start + 24 * np.array(way), point(board, 4, -3.5))
        expect(page.locator(".piece")).to_have_count(laid)
        swipe(page, point(board, 4, -3.5), point(board, 4 + 2 * way[0], -3.5 - 2 * way[1]))
        row = f"0,0,{3 + 2 * way[0]},{3 + 2 * way[1]}"
        expect(page.locator(".piece").last).to_have_attribute("data-row", row)
    assert page.url == address

    choose(page, "octiamonds")
    start = np.array(point(page.locator(".slot .shape").nth(4)))
    swipe(page, start, start - (80, 0))
    assert page.locator(".tray").evaluate("tray => tray.scrollLeft") > 50
    expect(page.locator(".piece")).to_have_count(0)


@on_phones(slow=[390, 844])
def test_a_puzzle_is_drawn_and_played(editor):
    expect_large(editor, "#canvas")
    swipe(editor, cell(editor, 0, 0), cell(editor, 3, 0), cell(editor, 3, 1), cell(editor, 0, 1))
    editor.get_by_label("Add a set").select_option("set dominoes")
    expect_count(editor, 5)
    expect_on_screen(
        editor, "#answer", "#note", "#undo", "#add-piece", "#play", ".swatch >> nth=-1"
    )
    reach(editor, editor.get_by_label("Add a rule")).select_option("meet")
    expect_count(editor, 4)
    expect_on_screen(editor, "#answer", "#note", "#kept")
    editor.get_by_role("link", name="Play it").tap()
    expect(editor.locator(".rules")).to_contain_text("At most 3 pieces")
    click(editor, "Nearly solved")
    follow_hints(editor)
