"""In a real browser: nothing is lost, and the page says what is going on."""

import re
from urllib.parse import urlsplit

from playwright.sync_api import expect

from driving import STRIP, choose, click, follow_hints, position, settle, tile, upload
from served import served


def saved(page):
    with page.expect_download() as download:
        page.keyboard.press("s")
    return download.value.suggested_filename, download.value.path().read_text()


def test_a_file_its_position_and_its_history_live_through_a_restart(browser, tmp_path):
    (path := tmp_path / "strip.toml").write_text(STRIP % "bar")
    with browser.new_page() as page:
        with served(str(path)) as server:
            page.goto(server.address)
            page.locator(".slot").last.press("Enter")
            page.keyboard.press("ArrowLeft")
            settle(page)
            before = position(page)
        path.unlink()
        with served("--port", str(urlsplit(server.address).port)):
            assert '"piece": "dot"' in saved(page)[1]
            page.reload()
            expect(page.locator("#name")).to_have_text("strip")
            assert position(page) == before
            page.keyboard.press("u")
            assert position(page) not in ([], before)
            page.keyboard.press("u")
            assert position(page) == []


def test_a_start_and_a_change_of_puzzle_are_undone_and_redone(page):
    page.mouse.click(*tile(page, 0, 0))
    mine = position(page)
    click(page, "Shuffled")
    choose(page, "t")
    page.keyboard.press("u")
    expect(page.locator("#name")).to_have_text("tile-match")
    page.keyboard.press("u")
    assert position(page) == mine
    page.keyboard.press("y")
    page.keyboard.press("y")
    expect(page.locator("#name")).to_have_text("t")


def test_a_hint_comes_with_the_menu_in_focus_and_counts_down(page):
    page.get_by_label("Puzzle", exact=True).focus()
    left = []
    for _ in range(2):
        page.keyboard.press("h")
        expect(page.locator("#note")).to_contain_text("moves to go.) Matches may drop")
        left.append(int(re.search(r"(\d+) moves", page.inner_text("#note"))[1]))
        page.keyboard.press("h")
    assert left[1] == left[0] - 1
    expect(page.locator("#catalogue")).to_have_value("tile-match")


def test_a_layout_of_another_puzzle_names_it(page):
    layouts = {"tile-match": saved(page)}
    choose(page, "t", "Solved")
    layouts["t"] = saved(page)
    for name, other in ("t", "dominoes"), ("tile-match", "insects"):
        choose(page, other)
        upload(page, *layouts[name], "Load…")
        expect(page.locator("#note")).to_contain_text(f'a layout of "{name}", not of "{other}"')


def test_tiles_show_their_numbers_labels_and_colours_with_a_legend_and_the_aim(page):
    expect(page.locator(".tag")).to_have_text(list("123456789"))
    expect(page.locator(".tile").first.locator(".side text")).to_have_text(list("caCD"))
    expect(page.locator(".legend li").first).to_contain_text("A meets a")
    expect(page.locator(".rules")).to_contain_text("sides must match, as A matches a. A black bar")
    upload(page, "two.txt", "1x2\nmatch: equal\nRED BLUE RED RED\nRED RED RED BLUE")
    colours = page.locator(".tile .side").evaluate_all("all => all.map((side) => side.style.color)")
    red, blue = ([*map(int, re.findall(r"\d+", colour))] for colour in colours[:2])
    assert (red.index(max(red)), blue.index(max(blue))) == (0, 2)


def test_no_solution_comes_with_its_reason(page):
    upload(page, "lone.txt", "1x2\nEEEE\nEEEE")
    click(page, "Find all")
    expect(page.locator("#found")).to_have_text(re.compile("0 solutions.*E has no partner e"))
    click(page, "Hint")
    expect(page.locator("#note")).to_contain_text("E has no partner e")
    upload(page, "words.txt", "red blue red red\n" * 4)
    expect(page.locator("#note")).to_contain_text("match: equal")
    upload(page, "words.toml", f"tiles = {['red red red red'] * 4}")
    click(page, "Hint")
    expect(page.locator("#note")).to_contain_text("To say which labels match")


def test_the_menu_names_the_puzzle_on_show_after_a_failed_or_cancelled_opening(page):
    page.evaluate("location.hash = 'pentominoes:width=-1'")
    expect(page.locator("#note")).to_have_attribute("data-tone", "error")
    assert page.url.endswith("#tile-match")
    page.get_by_label("Puzzle", exact=True).select_option("eternity")
    page.keyboard.press("Escape")
    expect(page.locator("#note-text")).to_have_text("Stopped.")
    expect(page.locator("#catalogue")).to_have_value("tile-match")
    expect(page.locator("#name")).to_have_text("tile-match")


def test_a_slow_hint_shows_progress_and_offers_the_best_partial_tiling(page):
    choose(page, "pram")
    page.click("#hint")
    expect(page.locator("#note-text")).to_have_text(re.compile(r"Thinking… \d+ s"))
    page.get_by_role("button", name="Show the best so far").click()
    expect(page.locator("#verdict")).to_have_text(re.compile(r"[1-9]\d% of the region is covered"))


def test_a_cube_puzzle_and_its_solution_show_layer_by_layer(page):
    choose(page, "soma", "Nearly solved")
    follow_hints(page)
    expect(page.locator(".layers figure")).to_have_count(3)
    names = page.locator(".layers text").all_text_contents()
    assert sorted(map(names.count, set(names))) == [3, 4, 4, 4, 4, 4, 4]
