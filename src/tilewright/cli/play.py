from typing import Annotated

from typer import Argument, Option


def command(
    puzzle: Annotated[
        str | None,
        Argument(metavar="[PUZZLE]", help="The file or catalogue name to begin with."),
    ] = None,
    port: Annotated[
        int | None,
        Option(min=0, max=65535, metavar="P", help="On 127.0.0.1; 0 takes any that is free."),
    ] = None,
    no_browser: Annotated[bool, Option("--no-browser", help="Only print the address.")] = False,
) -> None:
    """Play and draw puzzles in the browser, with hints."""
    import threading
    import webbrowser

    from tilewright.cli import output
    from tilewright.play.server import serve

    def ready(address: str) -> None:
        print(address, flush=True)
        output.say("Ctrl-C stops the server")
        if not no_browser:  # a browser in the terminal does not return until it is closed
            threading.Thread(target=webbrowser.open, args=(address,), daemon=True).start()

    serve(puzzle, port, ready)
