"""What released versions stored still opens. Each folder holds the files of the commit it names."""

import shutil
from pathlib import Path

import pytest

import tilewright as tw

HERE = Path(__file__).parent
RELEASES = ["4f173c4", "45fddf5"]
ANSWERS = [("4f173c4", "many"), ("45fddf5", "many"), ("45fddf5", "mixed")]


@pytest.mark.parametrize(("release", "name"), ANSWERS)
def test_every_stored_form_of_an_edge_puzzles_answer_gives_the_same_layout(release, name):
    printed = HERE / release / f"{name}.layout.txt"
    for suffix in ".json", ".layout.txt", ".sol":
        layout = tw.check(HERE / f"{name}.txt", HERE / release / f"{name}{suffix}").tiling
        assert layout.text() == printed.read_text().strip(), suffix


@pytest.mark.parametrize(
    ("name", "digest"), [("many", "62817249a95a9529"), ("mixed", "eb38de9b3a81f2da")]
)
def test_an_edge_puzzle_has_the_rows_and_columns_that_it_had(name, digest):
    assert tw.build(HERE / f"{name}.txt").digest == digest


@pytest.mark.parametrize("release", RELEASES)
def test_a_stored_tiling_of_shapes_is_verified(release):
    assert tw.check("t", HERE / release / "t.json").tiling in list(tw.tilings("t"))


@pytest.mark.parametrize("release", RELEASES)
@pytest.mark.parametrize(
    ("puzzle", "name", "count"),
    [(HERE / "many.txt", "many", 427_048), ("dominoes:width=8:height=8", "dominoes", 12_988_816)],
)
def test_a_count_that_was_cut_short_is_finished(release, puzzle, name, count, tmp_path):
    folder = shutil.copytree(HERE / release / f"{name}-checkpoint", tmp_path / "run")
    kernel = "edges" if name == "many" else "bitboard"
    shards = []
    settings = {"checkpoint": folder, "options": {"kernel": kernel}, "progress": shards.append}
    assert tw.count(puzzle, **settings) == count
    assert shards[-1].shards["resumed"] > 0
