"""The server's real replies against the types that the page's JavaScript is checked with."""

import json
import re
import subprocess
from pathlib import Path
from urllib.request import urlopen

import tilewright.play
from driving import STRIP

TYPES = Path(tilewright.play.__file__).with_name("replies.d.ts")
STREAMS = "start", "steps", "solutions", "answer"


def test_each_reply_has_its_declared_type(node_modules, address, tmp_path):
    declarations = []

    def ask(path, body):
        task = re.search(r"(\w+)(\?|$)", path)[1]
        data = body.encode() if isinstance(body, str) else json.dumps(body).encode()
        with urlopen(f"{address}api/{path}", data) as response:
            lines = response.read().decode().splitlines()
        kind = f'Message<"{task}">' if task in STREAMS else f'Replies["{task}"]'
        declarations.extend(f"({line}) satisfies {kind};" for line in lines)
        assert task not in STREAMS or json.loads(lines[-1]) == {"done": True}
        return next(json.loads(line) for line in lines if '"progress"' not in line)

    ask("contents", {})
    ask("kit", {})
    ask("pieces", {"name": "trominoes", "lattice": "square", "of": "set"})
    puzzles = [ask("file?name=strip.toml", STRIP % "bar"), ask("entry", {"name": "insects"})]
    for name in "soma", "tromino", "macmahon", "tangram":
        ask("entry", {"name": name})
    for game in (puzzle["key"] for puzzle in puzzles):
        position = {"position": ask(f"{game}/start", {"how": "nearly"})["position"]}
        for task in "judge", "steps", "solutions":
            ask(f"{game}/{task}", position)
        ask(f"{game}/load?name=layout", ask(f"{game}/save", position)["text"])
        draft = ask(f"{game}/draft", {})["draft"]
        ask("drawn", draft)
        ask("answer", draft)

    (checked := tmp_path / "replies.ts").write_text("\n".join(declarations))
    command = [node_modules / ".bin" / "tsc", "--noEmit", "--strict", TYPES, checked]
    run = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True)
    assert (run.returncode, run.stdout) == (0, "")
