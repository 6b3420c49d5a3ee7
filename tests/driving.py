"""Working the page as a person does."""

import re
from itertools import pairwise

import numpy as np
from playwright.sync_api import expect

from tilewright.geometry.lattices import LATTICES

PHONES = [
    {"viewport": {"width": width, "height": height}, "has_touch": True, "is_mobile": True}
    for width, height in [(390, 720), (375, 553), (844, 390), (667, 331)]
]
PHONE = PHONES[0]
STRIP = """
region = { rectangle = [3, 1] }
pieces = [{ name = %r, rectangle = [1, 2] }, { name = "dot", rectangle = [1, 1] }]
"""
ON_SCREEN = """(node, [x, y]) => {
    const point = new DOMPoint(x, y).matrixTransform(node.getScreenCTM());
    return [point.x, point.y];
}"""


def downloaded(page, folder, choice):
    page.get_by_label("File", exact=True).select_option(label=choice)
    with page.expect_download() as download:
        page.get_by_role("button", name="Download").click()
    download.value.save_as(path := folder / download.value.suggested_filename)
    return path


def saved(page):
    """The name and the text of the layout on show."""
    with page.expect_download() as download:
        page.keyboard.press("s")
    return download.value.suggested_filename, download.value.path().read_text()


def settle(page):
    expect(page.locator("#note")).not_to_have_attribute("data-tone", "busy")
    expect(page.locator("#verdict")).to_have_attribute("aria-busy", "false")


def choose(page, name, start=None):
    page.get_by_label("Puzzle", exact=True).select_option(name)
    expect(page.locator("#name")).to_have_text(re.compile(f"^{name}( |$)"))
    settle(page)
    if start:
        click(page, start)


def reach(page, control):
    """The control, after opening the drawer if a small screen has it there."""
    if not control.is_visible() and page.locator("#more").is_visible():
        page.click("#more")
    return control


def click(page, button):
    reach(page, page.get_by_role("button", name=button, exact=True)).click()
    settle(page)


def upload(page, name, contents, button="Open a file…"):
    data = contents if isinstance(contents, bytes) else contents.encode()
    with page.expect_file_chooser() as chooser, page.expect_response(re.compile(r"\?name=")):
        page.get_by_role("button", name=button).click()
        chooser.value.set_files({"name": name, "mimeType": "text/plain", "buffer": data})
    settle(page)


def point(node, x=0, y=0):
    return node.evaluate(ON_SCREEN, [float(x), float(y)])


def tile(page, row, column):
    return point(page.locator(".board"), 100 * column + 50, 100 * row + 50)


def drag(page, start, end):
    page.mouse.move(*start)
    page.mouse.down()
    page.mouse.move(*end, steps=2)
    page.mouse.up()


def swipe(page, *stops):
    """A finger's drag through some points."""
    legs = [np.linspace(start, end, 4)[1:] for start, end in pairwise(stops)]
    touch(page, np.concatenate([stops[:1], *legs])[:, None])


def touch(page, moments):
    """For each moment, where each finger is. They are sent as the browser's own touch input."""
    session = page.context.new_cdp_session(page)
    for k, fingers in enumerate(np.asarray(moments).tolist()):
        points = [{"x": x, "y": y, "id": finger} for finger, (x, y) in enumerate(fingers)]
        event = {"type": "touchMove" if k else "touchStart", "touchPoints": points}
        session.send("Input.dispatchTouchEvent", event)
    session.send("Input.dispatchTouchEvent", {"type": "touchEnd", "touchPoints": []})


def position(page):
    script = "nodes => nodes.map(({dataset: d}) => d.row ?? [d.place, d.tile, d.turns].join())"
    return sorted(page.locator(".tile, .piece").evaluate_all(script))


def focused(page):
    """The id of what has the focus, or else what the page knows it by."""
    return page.evaluate(
        """() => {
            const { id, dataset, tagName } = document.activeElement;
            return id || dataset.focus || (dataset.piece && `piece ${dataset.piece}`) || tagName;
        }"""
    )


def cell(page, x, y, kind=0, lattice="square"):
    """Where a cell's centre is in the editor."""
    across, up = LATTICES[lattice].centres(np.array([x, y, kind]))
    return point(page.locator("#canvas"), across, -up)


def paint_block(page, width, height, lattice="square"):
    page.click("#block")
    drag(page, cell(page, 0, 0, 0, lattice), cell(page, width - 1, height - 1, 0, lattice))
    page.click("#block")


def draw_piece(page, cells, count, lattice="square"):
    page.click("#add-piece")
    for each in cells:
        page.mouse.click(*cell(page, *each, lattice=lattice))
    page.get_by_label("Count", exact=True).fill(count)


def new_drawing(page, kind):
    address = page.url
    page.get_by_label("Lattice").select_option(kind)
    expect(page).not_to_have_url(address)


def type_tiles(page, rows):
    """By row of the table, a tile's four labels."""
    for number, labels in rows.items():
        for side, label in zip(["top", "right", "bottom", "left"], labels, strict=True):
            page.get_by_label(f"Tile {number} {side}").fill(label)


def expect_count(page, count):
    expect(page.locator("#answer")).to_have_attribute("data-count", str(count))


def expect_win(page):
    expect(page.locator("#won")).to_be_visible()
    expect(page.locator("#won")).to_contain_text("Congratulations")


def follow_hints(page, most=40):
    for _ in range(most):
        page.keyboard.press("h")
        expect(page.locator(".hinted").first).to_be_visible()
        page.keyboard.press("h")
        settle(page)
        if page.locator("#won").is_visible():
            break
    expect_win(page)
