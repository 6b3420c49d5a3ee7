import math
import shutil
from dataclasses import replace
from pathlib import Path

import pytest
import shapely
from hypothesis import given, settings
from hypothesis import strategies as st
from shapely import affinity

import tilewright as tw
from dissections import BREAKS, CONVEX_TANGRAMS, glued_figure, polygon, rounded, shards
from oracle import small_puzzles
from tilewright.solvers.contract import Progress
from tilewright.solvers.dissection import kernel
from tilewright.solvers.dissection.job import jobs
from tilewright.tasks.solve.calls import counted


def tangram(region, **keywords):
    return tw.Puzzle(region, tw.piece_set("tangram"), "free", **keywords)


def moved(shape, degrees, scale=7.3, decimals=4):
    turned = affinity.rotate(shape, degrees, (0, 0))
    return rounded(affinity.scale(turned, scale, scale, origin=(0, 0)), decimals)


def both_counts(puzzle, **keywords):
    return tw.count(puzzle, **keywords), tw.count(puzzle, distinct=True, **keywords)


@pytest.mark.parametrize(("outline", "counts"), CONVEX_TANGRAMS.items())
def test_the_convex_tangrams_have_their_known_counts_also_when_turned_and_rounded(outline, counts):
    assert both_counts(tangram(polygon(outline))) == counts
    pieces = [replace(tan, shape=moved(tan.shape, 0)) for tan in tw.piece_set("tangram")]
    assert both_counts(tw.Puzzle(moved(polygon(outline), 17), pieces, "free")) == counts


def test_a_strip_has_no_tangram_and_the_reason_names_the_tolerance():
    result = tw.solve(tangram(tw.rectangle(1, 8)))
    assert result.status == "infeasible"
    assert "tolerance 0.000806" in result.reason.text


@pytest.mark.slow
def test_the_stomachion_has_cutlers_counts():
    assert both_counts("stomachion") == (17_152, 536)


def test_dudeneys_pieces_make_one_square_and_one_triangle():
    assert both_counts("dudeney:figure=square") == (4, 1)
    assert both_counts("dudeney:figure=triangle") == (3, 1)


def test_figures_glued_at_random_with_slides_are_solved():
    unsolved = [seed for seed in range(60) if not tw.solve(tangram(glued_figure(seed))).tiling]
    assert unsolved == []


def test_coarse_coordinates_need_a_tolerance_to_match():
    figures = [glued_figure(seed, decimals=2) for seed in range(12)]
    assert all(tw.solve(tangram(figure, tolerance=0.02)).tiling for figure in figures)
    assert not tw.solve(tangram(moved(polygon("0,0 4,0 0,4"), 17, scale=1, decimals=2))).tiling


@pytest.mark.parametrize(("error", "tilings"), [(0.004, 12), (0.06, 0)])
def test_a_vertex_may_be_off_by_the_tolerance_but_not_by_much_more(error, tilings):
    region = shapely.Polygon([(0, 0), (4 + error, 0), (0, 4 - error)])
    assert tw.count(tangram(region, tolerance=0.01)) == tilings


@pytest.mark.parametrize("error", [0.015, 0.03])
def test_a_fit_as_loose_as_the_tolerance_gives_no_count_and_no_model(error):
    region = shapely.Polygon([(0, 0), (4 + error, 0), (0, 4 - error)])
    loose = tangram(region, tolerance=0.01)
    assert tw.solve(loose).tiling
    with pytest.raises(tw.CutShort, match="fit only just"):
        tw.count(loose)
    with pytest.raises(tw.InputError, match="fit only just"):
        tw.count(loose, solver="search")
    assert tw.count(tangram(region, tolerance=0.09)) == 12


@pytest.mark.parametrize("how", BREAKS)
@pytest.mark.parametrize("seed", range(2))
def test_a_rectangle_is_put_together_from_thirty_shards(seed, how):
    region = tw.rectangle(10, 6)
    pieces = [rounded(shard, 4) for shard in shards(region, 30, seed, how)]
    tiling = tw.solve(tw.Puzzle(region, pieces, "free")).tiling
    laid = shapely.union_all([placement.shape for placement in tiling.placements])
    assert laid.symmetric_difference(region).area < 0.01


@pytest.mark.parametrize("name", ["t", "t-arrow", "t-rhombus", "t-fat", "trinity"])
def test_puzzles_on_lattices_keep_their_counts(name):
    puzzle = tw.load(name)
    assert both_counts(replace(puzzle, lattice="free")) == both_counts(puzzle)


def turned_free(small, degrees, **keywords):
    """The board's puzzle off the lattice: scaled, turned as a whole, and rounded."""

    def outline(cells):
        return moved(
            shapely.union_all([shapely.box(x, y, x + 1, y + 1) for x, y in cells]), degrees, 3.7, 5
        )

    pieces = [replace(piece, shape=outline(piece.shape)) for piece in small.puzzle().pieces]
    return tw.Puzzle(outline(small.region), pieces, "free", **keywords)


@settings(max_examples=60)
@given(small_puzzles(optional=False), st.integers(0, 359), st.sampled_from(["dissection", "auto"]))
def test_small_boards_have_the_counts_of_a_brute_force(small, degrees, solver):
    puzzle, tilings = turned_free(small, degrees), small.tilings()
    assert both_counts(puzzle, solver=solver) == (len(tilings), small.distinct())
    if len(tilings) <= 40:
        listed = list(tw.tilings(puzzle, solver=solver))
        assert len(listed) == len(set(listed)) == len(tilings)


@settings(max_examples=30)
@given(small_puzzles(optional=False), st.integers(0, 359))
def test_the_cheapest_tiling_is_that_of_a_brute_force(small, degrees):
    costs = [sum(small.kinds[piece].cost for piece, _ in tiling) for tiling in small.tilings()]
    result = tw.solve(turned_free(small, degrees, goal="min-cost"), solver="dissection")
    assert result.objective == min(costs, default=None)


def test_the_fewest_pieces_are_found_off_the_lattice():
    tans = [replace(tan, count="any") for tan in tw.piece_set("tangram")]
    result = tw.solve(tw.Puzzle(polygon("0,0 3,0 0,3"), tans, "free", goal="min-pieces"))
    # Four pieces do: the large one, a small one and two of area 1. Three have an area of 4.5 only
    # as two large ones and a small one, and two large ones do not fit.
    assert (result.status, result.objective) == ("optimal", 4)


def test_a_piece_may_have_a_hole_and_a_region_several_parts():
    window = affinity.rotate(shapely.box(1, 1, 2.2, 1.7), 25)
    frame = shapely.box(0, 0, 3, 3) - window
    region = shapely.box(0, 0, 3, 3) | affinity.translate(window, 5)
    # The frame lies in 8 ways, and the two windows are copies.
    assert both_counts(tw.Puzzle(region, [frame, tw.Piece(window, count=2)], "free")) == (8, 8)


def test_a_lattice_that_holds_every_tiling_gives_its_kernels():
    board = moved(tw.rectangle(12, 12), 17, decimals=6)
    domino = tw.Piece(moved(tw.rectangle(2, 1), 50, decimals=6), count="any")
    assert tw.count(tw.Puzzle(board, [domino], "free")) == 53_060_477_521_960_000
    rhombus = moved(polygon(f"0,0 6,0 9,{27**0.5} 3,{27**0.5}"), 17, scale=1, decimals=6)
    assert tw.solve(tw.Puzzle(rhombus, tw.piece_set("hexiamonds"), "free")).solver == "search"


def test_half_squares_are_not_held_to_their_lattice():
    half = tw.Piece(polygon("0,0 1,0 0,1"), count=4)
    assert tw.count(tw.Puzzle(tw.rectangle(math.sqrt(2), math.sqrt(2)), [half], "free")) == 1


def test_plain_python_and_compiled_code_search_alike():
    model = tangram(polygon("0,0 2,0 2,3 0,5")).encode()
    job = next(jobs(model.geometry, model.pieces.counts))
    plain, compiled = (
        kernel.Kernel(job.problem, job.hole, compiled).run((), 200, 99, math.inf)
        for compiled in (False, True)
    )
    assert plain.stack and plain.stack == compiled.stack
    assert plain.tilings.shift == pytest.approx(compiled.tilings.shift)


def half_squares():
    """Each of the 15 squares may be cut along either diagonal."""
    return tw.Puzzle(tw.rectangle(5, 3), [tw.Piece(polygon("0,0 1,0 0,1"), count=30)], "free")


@pytest.mark.parametrize("distinct", [False, True])
def test_a_count_that_is_interrupted_goes_on_from_its_checkpoint(tmp_path, distinct):
    def interrupt(event):
        if isinstance(event, Progress) and event.count:
            raise KeyboardInterrupt

    keywords = {"checkpoint": tmp_path, "distinct": distinct, "workers": 2}
    with pytest.raises(KeyboardInterrupt):
        tw.count(half_squares(), progress=interrupt, **keywords)
    whole = tw.count(half_squares(), distinct=distinct, workers=1)
    assert tw.count(half_squares(), **keywords) == whole >= 2**15 / 4
    with pytest.raises(tw.InputError, match="belongs to another puzzle"):
        tw.count("tangram", **keywords)


def test_a_checkpoint_that_was_stored_half_way_is_finished(tmp_path):
    shutil.copytree(Path(__file__).with_name("checkpoint-2"), tmp_path / "run")
    result = counted(half_squares(), checkpoint=tmp_path / "run")
    assert result.shards["resumed"] and result.count == tw.count(half_squares())


def test_a_cluster_counts_a_dissection():
    from distributed import LocalCluster

    local = {"host": "127.0.0.1", "scheduler_port": 0, "dashboard_address": "127.0.0.1:0"}
    with LocalCluster(n_workers=1, threads_per_worker=1, silence_logs=50, **local) as own:
        assert tw.count("tangram:figure=triangle", scheduler=own.scheduler_address) == 12


def test_a_count_that_is_cut_short_says_so():
    region = tw.rectangle(9, 9)
    with pytest.raises(tw.CutShort):
        tw.count(
            replace(
                half_squares(), region=region, pieces=[tw.Piece(polygon("0,0 1,0 0,1"), count=162)]
            ),
            time_limit=0.5,
        )
