"""Working the page as a person does."""

import re

import numpy as np
from playwright.sync_api import expect

PHONE = {"viewport": {"width": 380, "height": 760}, "has_touch": True, "is_mobile": True}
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


def settle(page):
    expect(page.locator("#note")).not_to_have_attribute("data-tone", "busy")
    expect(page.locator("#verdict")).to_have_attribute("aria-busy", "false")


def choose(page, name, start=None):
    page.get_by_label("Puzzle", exact=True).select_option(name)
    expect(page.locator("#name")).to_have_text(name)
    settle(page)
    if start:
        click(page, start)


def click(page, button):
    page.get_by_role("button", name=button, exact=True).click()
    settle(page)


def upload(page, name, text, button="Open a file…"):
    with page.expect_file_chooser() as chooser, page.expect_response(re.compile(r"\?name=")):
        page.get_by_role("button", name=button).click()
        chooser.value.set_files({"name": name, "mimeType": "text/plain", "buffer": text.encode()})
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


def swipe(page, start, end):
    """A finger's drag, sent as the browser's own touch input."""
    session = page.context.new_cdp_session(page)
    for k, (x, y) in enumerate(np.linspace(start, end, 6).tolist()):
        touch = {"type": "touchMove" if k else "touchStart", "touchPoints": [{"x": x, "y": y}]}
        session.send("Input.dispatchTouchEvent", touch)
    session.send("Input.dispatchTouchEvent", {"type": "touchEnd", "touchPoints": []})


def position(page):
    script = "nodes => nodes.map(({dataset: d}) => d.row ?? [d.place, d.tile, d.turns].join())"
    return sorted(page.locator(".tile, .piece").evaluate_all(script))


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
