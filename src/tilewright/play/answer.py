"""The answer while drawing: none, one or many, in ever more detail until the next edit."""

import math
import time
from collections.abc import Iterator
from contextlib import suppress
from decimal import Decimal
from functools import partial

from tilewright.draw.picture import svg
from tilewright.errors import CutShort, InputError, printable
from tilewright.play import aims
from tilewright.play.draft import Draft, count_of, puzzle_from
from tilewright.play.game import Json, why_none
from tilewright.play.pairs import guessed_pairs
from tilewright.play.shelf import game_of
from tilewright.puzzle.goals import GOALS
from tilewright.puzzle.labels import pairs_text
from tilewright.puzzle.model import PuzzleModel
from tilewright.puzzle.piece import bounds
from tilewright.solvers.contract import SETTING_UP
from tilewright.tasks.catalogue.sources import built
from tilewright.tasks.explain.inquiry import explain
from tilewright.tasks.hints.shapes import Hear
from tilewright.tasks.result import Result
from tilewright.tasks.solve.calls import count, solve

PAUSE = 0.4
"""Before work that adds only detail, in case another edit comes."""
DETAIL_SECONDS = 20
MOST_PLACEMENTS_DRAWN = 3000
ALIKE = "Turns and mirror images of the whole, and swaps of like pieces, count as one"


def answers(draft: Draft, hear: Hear) -> Iterator[Json]:
    """Each message replaces some of `answer`, `headline`, `detail`, `picture` and `offers`."""
    with suppress(InputError):  # the line on what it lacks will say
        yield {"balance": _balance(draft)}
    yield {"offers": (offers := _offers(draft))}
    try:
        puzzle = puzzle_from(draft)
        game_of(puzzle)  # refuses what the page could not play
        model = built(puzzle)
    except InputError as lack:
        text = printable(str(lack)).removesuffix(", as in 3x4")  # rows and columns have fields
        yield {"answer": "lacks", "headline": f"Not a puzzle yet: {text}."}
        return
    first = solve(model, progress=hear)
    if not first.complete:
        raise CutShort(first.summary(), first)
    if first.tiling is None and offers and puzzle.remarks():
        headline = "Not a puzzle yet: say which labels match."
        yield {"answer": "lacks", "headline": headline, "detail": why_none(first)}
        return
    if first.tiling is None:
        yield {"answer": "none", "headline": "No solution.", "detail": _why(draft, first)}
        yield from _explained(draft, model, hear)
        return
    small = len(first.tiling.table) <= MOST_PLACEMENTS_DRAWN
    picture = {"picture": svg(first.tiling)} if small else {}
    if first.objective is not None:
        headline = f"The best is {first.objective}."
        yield {"answer": "best", "headline": headline, "detail": "Nothing beats it."} | picture
        return
    yield {"headline": "A solution. Looking for another…"} | picture
    yield from _counted(model, hear)


def _offers(draft: Draft) -> list[Json]:
    """Other ways of matching, if the labels do not look meant to match by case."""
    labels = draft.labels - {draft.border.strip()}
    unstated = draft.match == "case" or (draft.match == "pairs" and not draft.pairs.strip())
    if not unstated or all(label.isdigit() for label in labels):  # numbers match themselves
        return []
    guessed = guessed_pairs(labels)
    couples = [pair for pair in guessed if len(pair) == 2]
    offers = []
    if any(one.swapcase() != other for one, other in couples):
        more = ", and so on" if len(couples) > 1 else ""
        change = {"match": "pairs", "pairs": pairs_text(guessed)}
        label = f"Match “{couples[0][0]}” with “{couples[0][1]}”{more}"
        offers.append({"label": label, "change": change})
    if not any(label.swapcase() in labels for label in labels):
        offers.append({"label": "Match equal labels", "change": {"match": "equal"}})
    return offers


def _counted(model: PuzzleModel, hear: Hear) -> Iterator[Json]:
    try:
        two, alike = solve(model, limit=2, distinct=True, progress=hear), ALIKE
    except InputError:  # a rule tells like pieces apart, so their names cannot be forgotten
        two, alike = solve(model, limit=2, progress=hear), "Turns and mirror images count apart"
    if not two.complete:
        raise CutShort(two.summary(), two)
    one = len(two.tilings) == 1
    headline = "Exactly one solution." if one else "Many solutions."
    yield {"answer": "one" if one else "many", "headline": headline, "detail": f"{alike}."}
    _pause(hear)
    counted = partial(count, model, time_limit=DETAIL_SECONDS, progress=hear)
    with suppress(CutShort):
        total = Decimal(counted())
        yield {"detail": f"{alike}. The full count is {total:,}.", "count": str(total)}
        if not one:
            differing = Decimal(counted(distinct=True)) if alike == ALIKE else total
            yield {"headline": f"Many solutions: {differing:,}."}


def _why(draft: Draft, result: Result) -> str:
    """The reason, with any advice in the words of the editor's menus."""
    if not (result.reason and "to leave cells empty" in result.reason.text):
        return why_none(result)
    goal = aims.GOALS["max-area" if draft.kind == "edges" else "pack"]
    return f"{why_none(result)} To leave cells empty, choose the goal “{goal}”."


def _explained(draft: Draft, model: PuzzleModel, hear: Hear) -> Iterator[Json]:
    _pause(hear)
    found = explain(model, time_limit=DETAIL_SECONDS, progress=hear)
    if not found.reason:
        return
    changes = " ".join(f"It is possible if {change}." for change in found.possible_if)
    # The editor knows a rule by its number, not by the way that a file spells it.
    for number, rule in enumerate(found.puzzle.conditions, 1):
        changes = changes.replace(f"the rule {printable(str(rule))} is", f"rule {number} is", 1)
    yield {"detail": f"{_why(draft, found)} {changes}".strip(), "picture": found._repr_svg_()}


def _pause(hear: Hear) -> None:
    time.sleep(PAUSE)
    if hear:
        hear(SETTING_UP)


def _balance(draft: Draft) -> str:
    if draft.goal not in GOALS:
        return ""
    goal = GOALS[draft.goal]
    if draft.kind == "edges":
        stock = [(1, tile.count, tile.moves == "fixed") for tile in draft.typed_tiles.values()]
    else:
        stock = [(len(p.cells), p.count, p.fixed) for p in draft.pieces if p.cells]
    spans = [
        [size * end for end in ((1, 1) if fixed else bounds(count_of(text), goal.copies))]
        for size, text, fixed in stock
    ]
    least, most = (sum(span[end] for span in spans) for end in (0, 1))
    have = f"{least:,.0f}" + (
        " or more" if most == math.inf else (f" to {most:,.0f}" if most > least else "")
    )
    if draft.kind == "edges":
        return f"Tiles: {have}."
    if not (room := len(draft.region)) or not stock:
        return f"The region has {room:,} cells." if room > 1 else ""
    needed = len(draft.region.keys() - draft.optional.keys()) * goal.covers
    gap = f": {least - room:,.0f} too many" if least > room else ""
    gap = f": {needed - most:,.0f} too few" if most < needed else gap
    return f"The region has {room:,} cell{'s' * (room != 1)} and the pieces {have}{gap}."
