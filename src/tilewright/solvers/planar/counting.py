"""The number of perfect matchings, from Kasteleyn's determinant modulo many primes.

One prime takes moments, so a count can be followed and stopped, as one call to FLINT could not.
"""

import math
from collections.abc import Generator, Iterator

from flint import fmpz, fmpz_mat, nmod_mat

from tilewright.solvers.contract import Progress
from tilewright.solvers.cores import give_way
from tilewright.solvers.planar.elimination import eliminate, whole_coefficients
from tilewright.solvers.planar.graph import Graph
from tilewright.stopping import HEARTBEAT, Stopwatch

PRIME_BITS = 59


def count(graph: Graph) -> Generator[Progress, None, int]:
    determinant, modulus = 0, 1
    silence, reported = Stopwatch(), 0.0
    for residue, prime, fraction in _residues(graph):
        # By the Chinese remainder theorem, this keeps the earlier residues and adds the new one.
        determinant += modulus * ((residue - determinant) * pow(modulus, -1, prime) % prime)
        modulus *= prime
        if silence.seconds > HEARTBEAT:
            # The time until the first report includes the elimination, so it forecasts nothing.
            seconds_left = silence.lap() * (1 - fraction) / (fraction - reported)
            yield Progress(fraction, forecast=seconds_left if reported else None)
            reported = fraction
    size = min(determinant, modulus - determinant)
    # With every cell as a row, the determinant is the square of the Pfaffian, which is the count.
    return size if graph.is_chequered else math.isqrt(size)


def has_matching(graph: Graph) -> bool:
    return any(residue for residue, _, _ in _residues(graph))


def _residues(graph: Graph) -> Iterator[tuple[int, int, float]]:
    """The determinant modulo a prime, that prime, and the fraction done, until it is determined.

    There are none if it is plainly zero.
    """
    cells, rows = len(graph.links), graph.swept(list(graph.rows))
    if cells % 2 or not all(graph.links.values()) or len(rows) not in (cells, cells // 2):
        return
    left = eliminate(graph.links, rows)
    matrix = fmpz_mat([whole_coefficients(form, left.unknowns) for form in left.equations])
    denominator = int(math.prod(form.denom() for form in left.equations))
    # Hadamard's bound: a determinant is at most the product of its rows' lengths.
    squares = (sum(weight**2 for weight in graph.links[row].values()) for row in rows)
    bits = sum(map(math.log2, squares)) / 2 + 2
    primes = math.ceil(bits / PRIME_BITS)
    prime = 2**PRIME_BITS
    for done in range(1, primes + 1):
        give_way()
        prime = _next_prime(prime)
        small = int(nmod_mat(matrix, prime).det())
        yield small * left.pivots * pow(denominator, -1, prime) % prime, prime, done / primes


def _next_prime(after: int) -> int:
    number = after + 1
    while not fmpz(number).is_prime():
        number += 1
    return number
