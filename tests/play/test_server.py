import json
import signal
import socket
import subprocess
import time
from contextlib import closing
from http.client import HTTPConnection
from urllib.parse import urlsplit

import psutil
import pytest

from processes import wait_for
from served import PLAY, served
from tilewright.play import server


def send(address, path, body=None, **headers):
    connection = HTTPConnection(urlsplit(address).netloc, timeout=120)
    data = body if isinstance(body, bytes | None) else json.dumps(body)
    connection.request("GET" if body is None else "POST", path, data, headers)
    return connection


def ask(address, path, body=None, **headers):
    with closing(send(address, path, body, **headers)) as connection:
        response = connection.getresponse()
        return response.status, response.read().decode()


def opened(address, name):
    return "/api/" + json.loads(ask(address, "/api/entry", {"name": name})[1])["key"]


@pytest.mark.parametrize(
    ("header", "value", "status"),
    [
        ("Host", "localhost:{}", 200),
        ("Host", "example.test:{}", 403),
        ("Host", "127.0.0.1", 403),
        ("Origin", "http://127.0.0.1:{}", 200),
        ("Origin", "http://example.test", 403),
        ("Origin", "http://127.0.0.1:1", 403),
        ("Origin", "null", 403),
    ],
)
def test_only_its_own_host_and_origin_are_served(address, header, value, status):
    headers = {header: value.format(urlsplit(address).port)}
    assert ask(address, "/", **headers)[0] == status
    assert ask(address, "/api/contents", {}, **headers)[0] == status


def test_an_oversized_request_is_refused_unread(address):
    assert ask(address, "/api/file?name=a.txt", b"", **{"Content-Length": "10000001"})[0] == 413


def test_an_uploaded_script_is_not_run(address, tmp_path):
    script = f"open({str(tmp_path / 'ran')!r}, 'w')".encode()
    status, text = ask(address, "/api/file?name=mine.py", script)
    assert (status, "is code" in text) == (400, True)
    assert not (tmp_path / "ran").exists()


def test_no_file_that_a_request_names_is_read(address, tmp_path):
    room = tmp_path / "room.geojson"
    room.write_text('{"type": "Polygon", "coordinates": [[[0,0],[1,0],[1,1],[0,1],[0,0]]]}')
    text = f"region = {{ geojson = '{room}' }}\npieces = [{{ rectangle = [1, 1] }}]"
    (tmp_path / "mine.toml").write_text(text)
    assert "no file can be read" in ask(address, "/api/file?name=a.toml", text.encode())[1]
    assert "unknown puzzle" in ask(address, "/api/entry", {"name": str(tmp_path / "mine.toml")})[1]
    entry = {"name": "t-puzzle", "parameters": {"target": "mine.py"}}
    assert "no word or number" in ask(address, "/api/entry", entry)[1]


@pytest.mark.parametrize(
    ("name", "task", "body", "cause"),
    [
        ("t", "judge", b"{", "cannot be read"),
        ("t", "judge", {"position": [[0, 0]]}, "cannot be read"),
        ("t", "judge", {"position": [[9, 0, 0, 0]]}, "a piece or an orientation"),
        ("t", "judge", {"position": [[0, 0, 2**62, 0]]}, "out of range"),
        ("t", "judge", {"position": [[0, 0, 0, 0]] * 2}, "used too often"),
        ("t", "steps", {"position": [], "target": []}, "target is no solution"),
        ("t", "load?name=a.json", b"caCD", "a.json: is cut off, or is not a saved tiling"),
        ("t", "load?name=a.json", b"\xff\xfe", "a.json: is not UTF-8"),
        ("insects", "judge", {"position": []}, "each place must have one tile"),
        ("insects", "load?name=a.txt", b"caCD\nca", "a.txt: line 2"),
    ],
)
def test_a_bad_question_gets_one_line(address, name, task, body, cause):
    status, text = ask(address, f"{opened(address, name)}/{task}", body)
    assert status == 400
    assert cause in json.loads(text)["error"]


def test_a_port_in_use_gets_one_line():
    with socket.create_server(("127.0.0.1", 0)) as taken:
        port = str(taken.getsockname()[1])
        run = subprocess.run([*PLAY, "--port", port], capture_output=True, text=True)
    assert run.returncode == 2
    assert run.stderr.startswith(f"port {port} cannot be used")


def test_the_usual_port_is_taken_if_it_is_free_and_else_another(monkeypatch):
    with server._listening(0) as first:
        monkeypatch.setattr(server, "USUAL_PORT", usual := first.getsockname()[1])
        with pytest.warns(match="is taken"), server._listening(None) as other:
            assert other.getsockname()[1] != usual
    with server._listening(None) as again:
        assert again.getsockname()[1] == usual


def test_hanging_up_stops_an_opening_and_the_answer_to_a_drawing():
    slow = b'region.rectangle = [9, 9]\npieces = [{ set = "polyominoes", order = 11 }]'
    with served() as (address, process):
        draft = json.loads(ask(address, f"{opened(address, 'pram')}/draft", {})[1])["draft"]
        watched = psutil.Process(process.pid)
        for path, body in ("/api/answer", draft), ("/api/file?name=a.toml", slow):
            with closing(send(address, path, body)):
                wait_for(lambda: watched.cpu_percent(1) > 20)
            deadline = time.monotonic() + 30
            while watched.cpu_percent(0.5) > 5:
                assert time.monotonic() < deadline


def test_hanging_up_stops_a_search_and_ctrl_c_stops_the_server_quietly():
    with served("pram", stderr=subprocess.PIPE) as (address, process):
        watched = psutil.Process(process.pid)
        listening = [c.laddr.ip for c in watched.net_connections() if c.status == "LISTEN"]
        assert listening == ["127.0.0.1"]
        first = json.loads(ask(address, "/api/contents", {})[1])["first"]
        path = f"/api/{first['key']}/solutions"
        with closing(send(address, path, {})) as connection:
            for line in connection.getresponse():
                if json.loads(line)["progress"] is not None:
                    break
        deadline = time.monotonic() + 60
        while watched.cpu_percent(1) > 2:
            assert time.monotonic() < deadline
        with closing(send(address, path, {})) as connection:
            response = connection.getresponse()
            assert "progress" in json.loads(response.readline())
            process.send_signal(signal.SIGINT)
            assert process.wait(60) == 130
        assert "Traceback" not in process.stderr.read()
