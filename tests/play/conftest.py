import os
import shutil
from pathlib import Path

import pytest
from playwright.sync_api import expect, sync_playwright

from served import served

FLAGS = (
    "--disable-gpu --disable-quic --no-first-run --disable-background-networking "
    "--disable-component-update --disable-sync"
)
PATIENCE = 120_000  # a first search may have to compile its kernel on a busy machine


def missing(what):
    """Skip the test; but `.ci/run` installs everything, so there it fails."""
    (pytest.fail if os.environ.get("CI") else pytest.skip)(what)


def installed(*names):
    return next(filter(None, map(shutil.which, names)), None) or missing(f"{names[0]} is missing")


@pytest.fixture(scope="session")
def firefox_program():
    return installed("firefox-esr", "firefox")


@pytest.fixture(scope="session")
def node_modules():
    folder = Path(__file__).parents[2] / "node_modules"
    return folder if folder.is_dir() else missing("`npm ci` has not been run")


@pytest.fixture(scope="session")
def address():
    with served() as server:
        yield server.address


@pytest.fixture(scope="module")
def browser():
    program = installed("chromium", "chromium-browser")
    expect.set_options(timeout=PATIENCE)
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=program, args=FLAGS.split())


@pytest.fixture
def tab(request, browser):
    """A tab, at desktop size unless the parameter gives other options. It may raise no error,
    and may ask nothing of another machine.
    """
    options = getattr(request, "param", {"viewport": {"width": 1100, "height": 720}})
    faults = []
    with browser.new_context(reduced_motion="reduce", **options) as context:
        context.set_default_timeout(PATIENCE)
        context.on("weberror", lambda fault: faults.append(fault.error))
        context.on("request", lambda sent: "//127.0.0.1:" in sent.url or faults.append(sent.url))
        yield context.new_page()
    assert faults == []


@pytest.fixture
def page(tab, address):
    tab.goto(address)
    expect(tab.locator("#verdict")).to_have_text("0 of 12 edges match.")
    return tab


@pytest.fixture
def editor(tab, address):
    tab.goto(f"{address}draw.html")
    expect(tab.locator("#headline")).to_contain_text("the region has no cells yet")
    return tab
