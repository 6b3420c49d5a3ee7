"""Each screen under axe-core, Deque's automated accessibility check."""

import pytest
from playwright.sync_api import expect

from driving import PHONES, choose, click, follow_hints, new_drawing, reach, upload

DARK = {"viewport": {"width": 1100, "height": 720}, "color_scheme": "dark"}
AUDIT = """async () => (await axe.run({ resultTypes: ["violations"] })).violations
    .filter(({ impact }) => impact === "serious" || impact === "critical")
    .map(({ id, nodes }) => `${id}: ${nodes.map(({ target }) => target).join("; ")}`)"""


@pytest.mark.parametrize("tab", [DARK, PHONES[1]], indirect=True, ids=["dark", "light phone"])
def test_no_screen_has_a_serious_fault(node_modules, tab, address):
    faults = {}

    def audit(screen):
        if found := tab.evaluate(AUDIT):
            faults[screen] = found

    tab.add_init_script(path=node_modules / "axe-core" / "axe.min.js")
    tab.goto(address)
    click(tab, "Hint")
    audit("tiles, with a hint")
    choose(tab, "calendar-puzzle", "Nearly solved")
    follow_hints(tab)
    audit("pieces, won")
    choose(tab, "soma")
    audit("layers")
    reach(tab, tab.locator("#open"))
    upload(tab, "empty.toml", "")
    audit("the panel, and an error")
    tab.click("#kept")
    expect(tab.locator("dialog")).to_be_visible()
    audit("the list of games")

    tab.goto(f"{address}draw.html")
    expect(tab.locator("#headline")).to_contain_text("no cells yet")
    reach(tab, tab.locator("#catalogue")).select_option("tatami")
    expect(tab.locator("#headline")).to_have_text("Exactly one solution.")
    tab.locator(".slot").last.click()
    audit("the canvas")
    reach(tab, tab.locator("#picture"))
    audit("the editor's forms")
    new_drawing(tab, "edge tiles")
    audit("the table of tiles")
    assert faults == {}
