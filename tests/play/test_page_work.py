"""In a real browser: the page says what is going on, and only what is so."""

import gzip
import random
import re
import signal
from datetime import date, timedelta
from urllib.parse import urlsplit

from playwright.sync_api import expect

from driving import (
    STRIP,
    choose,
    click,
    downloaded,
    drag,
    expect_win,
    focused,
    follow_hints,
    point,
    position,
    saved,
    tile,
    upload,
)
from processes import wait_for
from served import served


def test_a_start_is_undone_and_redone(page):
    page.mouse.click(*tile(page, 0, 0))
    mine = position(page)
    click(page, "Shuffled")
    shuffled = position(page)
    page.keyboard.press("u")
    assert position(page) == mine
    page.keyboard.press("y")
    assert position(page) == shuffled


def test_hints_count_down_right_after_a_choice_from_the_menu(page):
    page.get_by_label("Puzzle", exact=True).focus()
    choose(page, "insects")
    left = []
    for _ in range(2):
        page.keyboard.press("h")
        expect(page.locator("#note")).to_contain_text("moves to go.) Matches may drop")
        left.append(int(re.search(r"(\d+) moves", page.inner_text("#note"))[1]))
        page.keyboard.press("h")
    assert left[1] == left[0] - 1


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


def test_a_hint_on_a_hard_edge_puzzle_needs_only_the_solutions_found_so_far(page):
    chance, side = random.Random(1), 6
    upright, level = (
        [chance.choices("abcdefgh", k=side + 1) for _ in range(side + 1)] for _ in "xy"
    )
    tiles = [
        f"{level[y][x]} {upright[y][x + 1]} {level[y + 1][x]} {upright[y][x]}"
        for x in range(side)
        for y in range(side)
    ]
    upload(page, "hard.txt", "\n".join(["match: equal", *tiles]))
    page.click("#find")
    expect(page.locator("#next")).to_be_enabled()
    page.keyboard.press("Escape")
    page.click("#hint")
    expect(page.locator("#note")).to_contain_text("moves to go")


def test_a_cube_puzzle_and_its_solution_show_layer_by_layer(page):
    choose(page, "soma", "Nearly solved")
    follow_hints(page)
    expect(page.locator(".layers figure")).to_have_count(3)
    names = page.locator(".layers text").all_text_contents()
    assert sorted(map(names.count, set(names))) == [3, 4, 4, 4, 4, 4, 4]


def stop(server):
    server.process.send_signal(signal.SIGINT)
    server.process.wait(60)


def test_a_server_that_stops_leaves_no_claim_standing_and_one_that_returns_is_used(tab):
    editor, solved = tab.context.new_page(), tab.context.new_page()
    with served() as server:
        solved.goto(server.address)
        click(solved, "Solved")
        expect(solved.locator("body")).to_have_class("solved")
        editor.goto(f"{server.address}draw.html")
        editor.get_by_label("Start from a puzzle").select_option("pram")
        expect(editor.locator("#balance")).to_contain_text("2,304 cells")
        tab.goto(f"{server.address}#heptominoes")
        tab.click("#find")
        expect(tab.locator("#note-text")).to_have_text(re.compile(r"Searching… \d+ s"))
        stop(server)
    expect(tab.locator("#found")).to_contain_text("Stopped early")
    expect(editor.locator("#headline")).to_contain_text("No answer: the server")
    editor.close()
    solved.mouse.click(*tile(solved, 1, 1))
    expect(solved.locator("#verdict")).to_have_text("This position is not checked.")
    expect(solved.locator("body")).not_to_have_class("solved")
    with served("--port", str(urlsplit(server.address).port)):
        expect(solved.locator("#verdict")).to_have_text("8 of 12 edges match.")


def test_help_is_remembered_through_undo_a_reload_and_a_shown_solution(page):
    def win():
        for key in "r Enter ArrowLeft Enter Enter ArrowRight".split():  # noqa: SIM905
            page.keyboard.press(key)
        expect_win(page)

    upload(page, "one.toml", STRIP % "bar")
    click(page, "Hint")
    click(page, "Do it")
    click(page, "Undo")
    page.reload()
    page.locator(".slot").first.focus()
    win()
    expect(page.locator("#score")).to_contain_text("after 1 hint.")

    upload(page, "two.toml", STRIP % "bar")
    click(page, "Find all")
    click(page, "Next solution")
    piece = page.get_by_role("button", name="dot", exact=True).first
    board, home = page.locator(".board"), point(piece.locator(".shape"))
    drag(page, home, point(board, 1.5, -0.5))
    drag(page, point(board, 1.5, -0.5), home)
    expect(page.locator("#score")).to_have_text("Solved in 2 moves, after a look at a solution.")


def test_the_calendar_opens_today_shows_its_dates_and_takes_only_real_ones(page):
    choose(page, "calendar-puzzle")
    month, day = page.get_by_label("month"), page.get_by_label("day")
    days = [date.today(), date.today() - timedelta(1)]  # midnight may just have passed
    assert (month.input_value(), day.input_value()) in [(str(d.month), str(d.day)) for d in days]
    expect(page.locator(".captions text")).to_have_count(12 + 31)
    month.fill("02")
    day.fill("31")
    click(page, "Apply")
    expect(page.locator("#note")).to_contain_text("February has no day 31")
    day.fill("09")
    click(page, "Apply")
    expect(page.locator(".captions .picked")).to_have_text(["Feb", "9"])
    layout = saved(page)
    page.mouse.click(*point(page.locator(".captions g", has_text="Oct")))
    expect(page.locator(".captions .picked")).to_have_text(["Oct", "9"])
    upload(page, *layout, "Load…")
    expect(page.locator("#note")).to_contain_text(
        'layout of "calendar-puzzle:month=2:day=9", not of "calendar-puzzle:month=10:day=9"'
    )


def test_the_hole_is_moved_by_a_click_and_faults_in_it_are_told_in_words(page):
    page.evaluate("location.hash = 'tromino:n=2:hole=0,0'")
    expect(page.locator("#name")).to_have_text("tromino n=2 hole=0,0")
    page.mouse.click(*point(page.locator(".board"), 2.5, -2.5))
    expect(page.locator("#name")).to_have_text("tromino n=2 hole=2,1")
    page.locator(".slot").press("Enter")
    page.mouse.click(*point(page.locator(".board"), 0.5, -0.5))
    expect(page.locator("#note")).to_contain_text("Play with hole 0,3 instead?")
    click(page, "Change")
    expect(page.locator("#name")).to_have_text("tromino n=2 hole=0,3")
    page.get_by_label("hole").fill("middle")
    click(page, "Apply")
    expect(page.locator("#note")).to_contain_text("is not 2 whole numbers, separated by commas")
    choose(page, "trinity")
    expect(page.locator("#about")).to_contain_text("Cover the board")
    expect(page.locator("#source")).to_contain_text("John Burkardt")


def test_the_rule_for_colours_is_stated_as_it_is_applied(page):
    text = 'coloured = true\nregion.ascii = "r#g"\npieces = [{ ascii = "#bg", moves = "slide" }]'
    upload(page, "colours.toml", text)
    expect(page.locator(".rules")).to_contain_text("may lie on a cell of the region that has none")
    expect(page.locator(".rules")).to_contain_text("cells without a colour may lie on any")
    follow_hints(page)


def test_warnings_about_a_download_and_a_drawing_reach_the_page(page, tmp_path):
    pieces = '{ word = "RULD", sides = "a b c d" }, { name = "long", rectangle = [2, 1] }'
    upload(page, "doubt.toml", f'goal = "max-area"\nregion.rectangle = [1, 1]\npieces = [{pieces}]')
    downloaded(page, tmp_path, "Pieces, STL to print in 3D")
    expect(page.locator("#note")).to_contain_text("STL holds no colours or labels")
    page.click("#edit")
    expect(page.locator(".editor #warnings")).to_contain_text("nowhere in the region")


def test_a_burrtools_file_opens_with_its_warning_and_a_layout_is_sent_to_load(page):
    burr = """<puzzle version="2"><gridType type="0"/><shapes><voxel x="2" y="1" z="1" type="0">##
        </voxel><voxel x="1" y="1" z="2" type="0">##</voxel></shapes><problems><problem><shapes>
        <shape id="0" count="1"/></shapes><result id="1"/></problem></problems></puzzle>"""
    upload(page, "bar.xmpuzzle", gzip.compress(re.sub(r"\n +", "", burr).encode()))
    for place in "#note", "#warnings":
        expect(page.locator(place)).to_contain_text("bar.xmpuzzle: tilewright finds assemblies")
    page.reload()
    expect(page.locator(".layers figure")).to_have_count(2)
    follow_hints(page)
    upload(page, *saved(page))
    expect(page.locator("#note")).to_contain_text('a layout of "bar"; open that puzzle, and then')


def test_a_cancelled_first_opening_leaves_no_live_buttons_and_can_be_tried_again(tab, address):
    held = []
    tab.route("**/api/entry", lambda route: held.append(route), times=1)
    tab.goto(f"{address}#t")
    with tab.expect_event("requestfailed"):
        wait_for(lambda: tab.title() and held)  # Playwright hears events only during its calls
        tab.get_by_role("button", name="Cancel").click()
    expect(tab.locator("#stage")).to_contain_text("No puzzle is open")
    for button in "#hint", "#find", "#save", "#edit", "#takeaway button":
        expect(tab.locator(button)).to_be_disabled()
    click(tab, "Try again")
    expect(tab.locator("#name")).to_have_text("t")
    expect(tab.locator("#hint")).to_be_enabled()


def test_the_focus_stays_through_undo_hint_do_it_and_apply(page):
    choose(page, "tetrahexes")
    page.locator(".slot").first.press("Enter")
    page.keyboard.press("ArrowLeft")
    page.keyboard.press("u")
    assert focused(page) == "piece 0"
    page.keyboard.press("h")
    expect(page.locator(".hinted").first).to_be_visible()
    assert focused(page) == "piece 0"
    page.keyboard.press("u")
    assert focused(page) == "slot 0"
    page.keyboard.press("y")
    page.locator("#undo").press("Enter")
    expect(page.locator("#undo")).to_be_disabled()
    assert focused(page) == "undo"
    click(page, "Hint")
    page.get_by_role("button", name="Do it").press("Enter")
    assert focused(page) == "hint"
    page.get_by_label("width").fill("8")
    page.get_by_label("width").press("Enter")
    expect(page.locator("#name")).to_contain_text("width=8")
    assert focused(page) == "parameter width"


def test_keys_in_the_menu_only_move_through_it_until_enter(page):
    given, menu = position(page), page.get_by_label("Puzzle", exact=True)
    menu.press("ArrowDown")
    expect(menu).to_have_value("tortoise")
    menu.press_sequentially("pent")
    expect(page.locator("#note-text")).to_have_text("Press Enter to choose “pentominoes”.")
    assert (position(page), page.inner_text("#name")) == (given, "tile-match")
    menu.press("Enter")
    expect(page.locator("#name")).to_have_text("pentominoes")
