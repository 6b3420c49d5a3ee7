from tilewright.cli import options


def command(json: options.Json = False) -> None:
    """List the catalogue, and the solvers that are usable here."""
    from tilewright.tasks.catalogue import listing

    print(listing.as_json() if json else listing.as_text())
