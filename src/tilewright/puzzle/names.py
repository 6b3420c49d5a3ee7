"""Finding the piece that a user means by a name."""

from collections.abc import Collection, Sequence

from tilewright.errors import InputError, choose, quoted


def piece_named(name: str, names: Sequence[str], beside: Collection[str] = ()) -> str:
    """Pieces that share the name "L" are called "L", "L#2" and so on. The first is also "L#1".

    A bare "L" could mean the first or all of them. It is refused, unless one of the others is
    named `beside` it.
    """
    if name.endswith("#1") and name not in names:
        return choose("piece", name.removesuffix("#1"), names)
    piece = choose("piece", name, names)
    if f"{piece}#2" not in names:
        return piece
    repeats = [other for other in names if other.startswith(f"{piece}#")]
    if set(repeats).isdisjoint(beside):
        each = ", ".join(map(quoted, [f"{piece}#1", *repeats][:8]))
        raise InputError(
            f"{len(repeats) + 1} pieces are named {quoted(piece)}; "
            f"name the one or the ones that you mean, from {each}"
        )
    return piece
