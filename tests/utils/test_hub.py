"""Downloads, from a server that each test starts on the loopback address."""

import hashlib
import io
import os
import sys
import threading
from http.server import BaseHTTPRequestHandler, HTTPServer
from urllib.error import HTTPError, URLError

import pytest

import tensorlite as torch
from tensorlite import hub


class Files(BaseHTTPRequestHandler):
    def do_GET(self):
        self.server.requests.append(self.path)
        if self.path not in self.server.files:
            self.send_error(404)
            return
        body = self.server.files[self.path]
        self.send_response(200)
        self.send_header("Content-Length", len(body) + 5 * self.path.startswith("/cut"))
        self.end_headers()
        self.wfile.write(body)

    def log_message(self, *line):
        pass


@pytest.fixture
def server(monkeypatch, tmp_path):
    monkeypatch.setenv("no_proxy", "*")
    monkeypatch.setenv("TORCH_HOME", str(tmp_path))
    with HTTPServer(("127.0.0.1", 0), Files) as server:
        server.files, server.requests = {}, []
        server.url = f"http://127.0.0.1:{server.server_port}"
        threading.Thread(target=server.serve_forever, args=(0.005,)).start()
        yield server
        server.shutdown()


def test_a_download_shows_its_progress_and_checks_its_hash(server, tmp_path, capsys):
    body = server.files["/a"] = os.urandom(300_000)
    hub.download_url_to_file(
        f"{server.url}/a", tmp_path / "a", hashlib.sha256(body).hexdigest()[:8]
    )
    assert (tmp_path / "a").read_bytes() == body
    out, err = capsys.readouterr()
    assert (out, err.split("\r")[-1]) == ("", "100% |####################| of 0.3 MB\n")


@pytest.mark.parametrize(
    ("path", "prefix", "kind", "message"),
    [
        ("/a", "0000", RuntimeError, 'invalid hash value .expected "0000"'),
        ("/cut", None, URLError, "closed after 3 of 8 bytes.*save it as .*kept"),
        ("/missing", None, HTTPError, "404.*/missing.*save it as .*kept"),
    ],
)
def test_a_failed_download_leaves_the_old_file(server, tmp_path, path, prefix, kind, message):
    server.files.update({"/a": b"new", "/cut": b"new"})
    (tmp_path / "kept").write_bytes(b"old")
    with pytest.raises(kind, match=message):
        hub.download_url_to_file(server.url + path, tmp_path / "kept", prefix, progress=False)
    assert [(file.name, file.read_bytes()) for file in tmp_path.iterdir()] == [("kept", b"old")]


def test_in_a_browser_the_error_says_which_file_to_put_where(server, tmp_path, monkeypatch):
    monkeypatch.setattr(sys, "platform", "emscripten")
    with pytest.raises(URLError, match="browser") as caught:
        hub.load_state_dict_from_url(f"{server.url}/w.pth")
    assert f"save it as {tmp_path / 'hub' / 'checkpoints' / 'w.pth'}" in str(caught.value)
    assert server.requests == []


def test_a_state_dict_is_downloaded_once(server, tmp_path):
    file = io.BytesIO()
    torch.save({"w": torch.arange(3)}, file)
    name = f"net-{hashlib.sha256(file.getvalue()).hexdigest()[:8]}.pth"
    server.files[f"/{name}?v=1"] = server.files["/net-0000.pth"] = file.getvalue()
    for _ in range(2):
        state = hub.load_state_dict_from_url(f"{server.url}/{name}?v=1", check_hash=True)
        assert state["w"].tolist() == [0, 1, 2]
    assert len(server.requests) == 1
    with pytest.raises(RuntimeError, match="invalid hash value"):
        hub.load_state_dict_from_url(f"{server.url}/net-0000.pth", check_hash=True)
    assert os.listdir(tmp_path / "hub" / "checkpoints") == [name]


def test_the_folders_are_pytorchs(monkeypatch, tmp_path):
    monkeypatch.delenv("TORCH_HOME", raising=False)
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path))
    assert hub.get_dir() == str(tmp_path / "torch" / "hub")
    monkeypatch.setattr(hub, "_chosen_dir", None)
    hub.set_dir(tmp_path)
    assert hub.get_dir() == str(tmp_path)
