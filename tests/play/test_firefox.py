"""The main game and the editor in the stock Firefox, driven by Mozilla's Marionette."""

import pytest
from marionette_driver import By, Wait
from marionette_driver.marionette import Marionette

import tilewright as tw
from driving import ON_SCREEN
from tilewright.puzzle.edges.moves import moves_to

ENTER, DOWN = "\ue007", "\ue015"


class Firefox:
    def __init__(self, driver):
        self.driver = driver

    def find(self, selector):
        return self.until(lambda: self.driver.find_elements(By.CSS_SELECTOR, selector))[-1]

    def until(self, holds):
        return Wait(self.driver, timeout=120).until(lambda _: holds())

    def expect(self, selector, text):
        script = "return document.querySelector(arguments[0])?.textContent ?? ''"
        self.until(lambda: text in self.driver.execute_script(script, [selector]))

    def point(self, selector, x=0, y=0):
        arguments = [self.find(selector), [x, y]]
        at = self.driver.execute_script(f"return ({ON_SCREEN})(...arguments)", arguments)
        return [round(each) for each in at]

    def drag(self, start, *stops):
        """With no stops it is a click."""
        mouse = self.driver.actions.sequence("pointer", "mouse", {"pointerType": "mouse"})
        mouse.pointer_move(*start).pointer_down()
        for stop in stops:
            mouse.pointer_move(*stop)
        mouse.pointer_up().perform()


@pytest.fixture(scope="module")
def firefox(firefox_program, tmp_path_factory):
    folder = tmp_path_factory.mktemp("firefox")
    driver = Marionette(
        bin=firefox_program,
        headless=True,
        port=0,
        workspace=str(folder),
        gecko_log=str(folder / "log"),
        prefs={"ui.prefersReducedMotion": 1},
    )
    try:
        driver.start_session()
        driver.set_window_rect(width=1100, height=800)
        yield Firefox(driver)
    finally:
        driver.cleanup()


def test_tile_match_is_won_and_kept(firefox, address):
    def tile(row, column):
        return firefox.point(".board", 100 * column + 50, 100 * row + 50)

    firefox.driver.navigate(address)
    firefox.expect("#verdict", "0 of 12 edges match.")
    moves = moves_to(tw.solve("tile-match").tiling)
    for move in moves:
        firefox.drag(*(tile(*place) for place in move if place))
    firefox.expect("#score", f"Solved in {len(moves)} moves, without a hint.")
    firefox.driver.refresh()
    firefox.expect("#verdict", "12 of 12 edges match.")
    firefox.find("#catalogue").send_keys(DOWN)
    firefox.expect("#note", "Press Enter to choose “tortoise”.")
    firefox.find("#catalogue").send_keys(DOWN + ENTER)
    firefox.expect("#name", "trinity")


def test_a_puzzle_is_drawn_counted_and_won(firefox, address):
    def cell(x, y):
        return firefox.point("#canvas", x + 0.5, -y - 0.5)

    firefox.driver.navigate(f"{address}draw.html")
    firefox.expect("#headline", "the region has no cells yet")
    firefox.drag(cell(0, 0), cell(1, 0), cell(1, 2), cell(0, 2), cell(0, 1))
    firefox.find("#add-piece").click()
    firefox.drag(cell(0, 0), cell(1, 0))
    firefox.find('[aria-label="Count"]').send_keys("3")
    firefox.expect("#detail", "The full count is 3.")
    firefox.find("#play").click()
    firefox.expect("#verdict", "0% of the region")
    for y in range(3):
        firefox.drag(firefox.point(".slot .shape"), firefox.point(".board", 1, -y - 0.5))
    firefox.expect("#score", "Solved in 3 moves, without a hint.")
