import pypdf
import pytest

import tilewright as tw
from shell import run

FIGURES = ["square", "triangle", "sailboat", "fir", "candle", "rocket", "swan", "kettle"]


def test_every_figure_is_asked_on_one_page_and_answered_on_another(tmp_path):
    run(
        "worksheet", *(f"tangram:figure={name}" for name in FIGURES), "--out", "w.pdf", cwd=tmp_path
    )
    texts = [page.extract_text() for page in pypdf.PdfReader(tmp_path / "w.pdf").pages]
    assert [text.split()[0] for text in texts] == ["Puzzles", "Puzzles", "Answers", "Answers"]
    assert ["7. tangram swan" in text for text in texts] == [False, True, False, True]


def test_a_silhouette_gives_no_piece_away(tmp_path):
    tw.worksheet(["tangram:figure=fir", "t"], tmp_path / "page-{n}.svg")
    asked, answered = ((tmp_path / f"page-{n}.svg").read_text() for n in (1, 2))
    assert (asked.count("<title>"), answered.count("<title>")) == (0, 7 + 4)


def test_a_puzzle_without_a_tiling_is_refused_and_nothing_is_written(tmp_path):
    with pytest.raises(tw.InputError, match="leave it out"):
        tw.worksheet(["tangram", "dominoes:width=3:height=3"], tmp_path / "w.pdf")
    assert not list(tmp_path.iterdir())
