"""The editor, in a real browser: from the end of a click until none, one or many shows."""

import shutil
import signal
import statistics
import subprocess
import sys
from collections.abc import Iterator
from typing import Any

from benchmarks import Peers, Row, budget

WATCH = """() => {
    const answer = document.getElementById("answer");
    let began;
    addEventListener("pointerup", () => ([began, window.shown] = [performance.now(), null]), true);
    new MutationObserver(() => {
        const told = answer.dataset.answer;
        if (told !== "unknown") window.shown ??= [told, (performance.now() - began) / 1000];
    }).observe(answer, { attributeFilter: ["data-answer"] });
}"""
ON_SCREEN = """(node, [x, y]) => {
    const point = new DOMPoint(x + 0.5, -y - 0.5).matrixTransform(node.getScreenCTM());
    return [point.x, point.y];
}"""
MOVED = [((0, 0), (4, 6)), ((4, 2), (10, 0)), ((9, 5), (-1, 3)), ((1, 1), (2, -1))]
"""A cell is rubbed out and painted elsewhere, and then both are changed back."""


def measure(peers: Peers) -> Iterator[Row]:
    program = peers.get("chromium") or shutil.which("chromium") or shutil.which("chromium-browser")
    if not program:
        yield Row("the editor", "not measured: chromium is not on PATH")
        return
    from playwright.sync_api import sync_playwright

    play = [sys.executable, "-m", "tilewright", "play", "--no-browser", "--port", "0"]
    with subprocess.Popen(play, stdout=subprocess.PIPE, text=True) as server:
        try:
            with sync_playwright() as playwright:
                page = playwright.chromium.launch(executable_path=program).new_page()
                page.goto(f"{next(server.stdout or iter(())).strip()}draw.html")
                seconds = _edits(page)
        finally:
            server.send_signal(signal.SIGINT)
    for answer, each in sorted(seconds.items()):
        work = f"6×10 pentominoes, {len(each)} edits that give “{answer}”"
        yield Row(f"{work}: the median", f"{statistics.median(each):.3g} s")
        yield budget(f"{work}: the slowest", max(each), 0.5)


def _edits(page: Any) -> dict[str, list[float]]:
    page.get_by_label("Start from a puzzle").select_option("pentominoes")
    page.wait_for_selector("#answer[data-count='9356'][aria-busy=false]", timeout=300_000)
    page.evaluate(WATCH)
    seconds: dict[str, list[float]] = {}
    for cell in (cell for pair in MOVED for cell in (*pair, *pair)):
        page.mouse.click(*page.locator("#canvas").evaluate(ON_SCREEN, cell))
        answer, took = page.wait_for_function("() => window.shown").json_value()
        seconds.setdefault(answer, []).append(took)
        page.wait_for_timeout(600)  # so that each edit has to cancel the count that follows
    return seconds
