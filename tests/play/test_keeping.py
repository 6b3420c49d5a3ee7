"""In a real browser: each game and each drawing is kept, whatever other tabs do."""

import json
import re
from pathlib import Path
from urllib.parse import urlsplit

from playwright.sync_api import expect

from driving import (
    STRIP,
    cell,
    choose,
    click,
    draw_piece,
    expect_count,
    paint_block,
    position,
    saved,
    settle,
    tile,
    upload,
)
from served import served

FORMAT_1 = Path(__file__).with_name("stored") / "format-1.json"
"""The database as release 45fddf5 left it, and what its page showed of each game."""
STORE = """async (records) => {
    const revive = (_, value) => value?.utf8 ? new TextEncoder().encode(value.utf8).buffer : value;
    const opening = indexedDB.open("tilewright");
    opening.onupgradeneeded = () => {
        const store = opening.result.createObjectStore("histories");
        const revived = Object.entries(JSON.parse(records, revive));
        for (const [key, value] of revived) store.put(value, key);
    };
    await new Promise((resume) => { opening.onsuccess = resume; });
}"""


def expect_game(page, name, pieces):
    expect(page.locator("#name")).to_have_text(re.compile(f"^{name}( |$)"))
    settle(page)
    assert position(page) == pieces


def expect_cells(page, count):
    expect(page.locator("#balance")).to_contain_text(f"The region has {count} cells")


def open_kept(page, title):
    page.click("#kept")
    page.locator("#kept-list li", has_text=title).get_by_role("button").first.click()


def test_a_file_and_a_drawn_hole_live_through_a_reload_and_a_restart(tab, tmp_path):
    (path := tmp_path / "strip.toml").write_text(STRIP % "bar")
    tromino = tab.context.new_page()
    with served(str(path)) as server:
        tab.goto(server.address)
        tab.locator(".slot").last.press("Enter")
        tab.keyboard.press("ArrowLeft")
        settle(tab)
        before = position(tab)

        tromino.goto(f"{server.address}#tromino:n=4")
        click(tromino, "Solved")
        name, solved = tromino.inner_text("#name"), position(tromino)
        assert tromino.url.endswith("#" + name.replace(" ", ":"))
        tromino.reload()
        expect_game(tromino, name, solved)
        click(tromino, "Apply")
        expect_game(tromino, name, solved)
    path.unlink()
    with served("--port", str(urlsplit(server.address).port)):
        tromino.keyboard.press("u")
        tromino.keyboard.press("y")
        expect(tromino.locator("#verdict")).to_have_text("Every piece fits.")
        assert '"piece": "dot"' in saved(tab)[1]
        tab.reload()
        expect_game(tab, "strip", before)
        tab.keyboard.press("u")
        assert position(tab) not in ([], before)
        tab.keyboard.press("u")
        assert position(tab) == []


def test_a_game_comes_back_by_the_menu_by_back_by_the_list_and_in_its_own_tab(page, address):
    page.mouse.click(*tile(page, 0, 0))
    mine = position(page)
    other = page.context.new_page()
    other.goto(address)
    expect_game(other, "tile-match", mine)
    other.mouse.click(*tile(other, 2, 2))
    theirs = position(other)
    choose(other, "t", "Nearly solved")
    nearly = position(other)
    page.reload()
    expect_game(page, "tile-match", mine)
    other.go_back()
    expect_game(other, "tile-match", theirs)
    other.close()

    choose(page, "t")
    assert position(page) == nearly
    upload(page, "strip.toml", STRIP % "bar")
    page.locator(".slot").last.press("Enter")
    strip = position(page)
    choose(page, "tile-match")
    assert position(page) == mine
    open_kept(page, "strip")
    expect_game(page, "strip", strip)

    page.click("#kept")
    expect(page.locator("#kept-list li")).to_have_count(4)
    page.once("dialog", lambda dialog: dialog.accept())
    page.get_by_role("button", name="Delete t", exact=True).click()
    expect(page.locator("#kept-list li")).to_have_count(3)


def test_each_tab_has_its_own_drawing_and_an_older_one_never_replaces_a_newer(editor, address):
    paint_block(editor, 2, 2)
    draw_piece(editor, [(0, 0), (1, 0)], "any")
    other = editor.context.new_page()
    other.goto(f"{address}draw.html")
    expect_cells(other, 4)
    other.mouse.click(*cell(other, 2, 0))
    expect_cells(other, 5)
    editor.get_by_role("link", name="Play it").click()
    click(editor, "Find all")
    expect(editor.locator("#found")).to_contain_text("2 solutions")
    game = editor.url
    other.reload()
    expect_cells(other, 5)
    other.close()

    editor.click("#edit")
    expect_count(editor, 2)
    for y in 0, 1:
        editor.mouse.click(*cell(editor, 2, y))
    expect_count(editor, 3)
    editor.goto(game)
    editor.click("#edit")
    expect_count(editor, 2)
    open_kept(editor, "6 cells")
    expect_count(editor, 3)


def test_what_the_release_before_stored_comes_along_whole(tab, address):
    stored = json.loads(FORMAT_1.read_text())
    tab.goto(f"{address}icon.svg")
    tab.evaluate(STORE, json.dumps(stored["records"]))
    tab.goto(address)
    last, *others = stored["games"]
    expect_game(tab, last["name"], last["position"])
    tab.keyboard.press("y")
    assert position(tab) == last["redone"]
    for game in others:
        open_kept(tab, game["listed"])
        expect_game(tab, game["name"], game["position"])
        tab.keyboard.press("u")
        assert position(tab) == game["undone"]
    tab.reload()
    tab.click("#kept")
    expect(tab.locator("#kept-list li")).to_have_count(len(stored["games"]))

    tab.goto(f"{address}draw.html")
    expect_count(tab, 5)
    tab.click("#undo")
    expect(tab.locator("#balance")).to_contain_text("8 cells and the pieces 2:")
    open_kept(tab, "2 tiles")
    expect(tab.get_by_label("Pairs", exact=True)).to_have_value("head-tail")
    expect_count(tab, 2)
