import os
import shutil

import pytest
from playwright.sync_api import expect, sync_playwright

from served import served

FLAGS = (
    "--disable-gpu --disable-quic --no-first-run --disable-background-networking "
    "--disable-component-update --disable-sync"
)
PATIENCE = 120_000  # a first search may have to compile its kernel on a busy machine


@pytest.fixture(scope="session")
def address():
    with served() as server:
        yield server.address


@pytest.fixture(scope="module")
def browser():
    program = shutil.which("chromium") or shutil.which("chromium-browser")
    if not program:
        (pytest.fail if os.environ.get("CI") else pytest.skip)("chromium is not on PATH")
    expect.set_options(timeout=PATIENCE)
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=program, args=FLAGS.split())


@pytest.fixture
def tab(request, browser, address):
    """A tab, at desktop size unless the parameter gives other options. It may raise no error,
    and may ask nothing of another server.
    """
    options = getattr(request, "param", {"viewport": {"width": 1100, "height": 720}})
    faults = []
    with browser.new_context(reduced_motion="reduce", **options) as context:
        page = context.new_page()
        page.set_default_timeout(PATIENCE)
        page.on("pageerror", faults.append)
        page.on("request", lambda sent: address in sent.url or faults.append(sent.url))
        yield page
    assert faults == []


@pytest.fixture
def page(tab, address):
    tab.goto(address)
    expect(tab.locator("#verdict")).to_have_text("0 of 12 edges match.")
    return tab
