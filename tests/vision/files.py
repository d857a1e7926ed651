"""Small data sets of our own in the real formats, and a loopback server that hands them out."""

import contextlib
import gzip
import hashlib
import io
import pickle
import socket
import struct
import tarfile
import threading
from http.server import BaseHTTPRequestHandler, HTTPServer

import numpy as np
import PIL.Image


def md5(data):
    return hashlib.md5(data).hexdigest()


def noise(*shape, seed=0):
    return np.random.default_rng(seed).integers(0, 256, shape, np.uint8)


def idx(array):
    return (
        bytes([0, 0, 8, array.ndim])
        + struct.pack(f">{array.ndim}I", *array.shape)
        + array.tobytes()
    )


def mnist_archives(train=6, test=4):
    archives = {}
    for split, count in (("train", train), ("t10k", test)):
        labels = (np.arange(count) % 10).astype(np.uint8)
        archives[f"{split}-images-idx3-ubyte.gz"] = idx(noise(count, 28, 28, seed=count))
        archives[f"{split}-labels-idx1-ubyte.gz"] = idx(labels)
    return {name: gzip.compress(data, 1) for name, data in archives.items()}


def python2_batch(pixels, labels, key):
    """The instructions that Python 2's cPickle wrote for the real files: its `str` is bytes."""

    def text(value):
        data = value if isinstance(value, bytes) else value.encode()
        return b"T" + struct.pack("<i", len(data)) + data

    def numbers(values):
        return b"".join(b"J" + struct.pack("<i", value) for value in values)

    dtype = b"cnumpy\ndtype\n" + text("u1") + b"K\0K\1\x87R(K\3" + text("|") + b"NNN"
    dtype += numbers([-1, -1, 0]) + b"tb"
    array = b"cnumpy.core.multiarray\n_reconstruct\ncnumpy\nndarray\nK\0\x85" + text("b") + b"\x87R"
    array += b"(K\1" + numbers(pixels.shape) + b"\x86" + dtype + b"\x89" + text(pixels.tobytes())
    items = text("data") + array + b"tb" + text(key) + b"](" + numbers(labels) + b"e"
    return b"\x80\x02}(" + items + b"u."


def cifar_files(cls):
    """The files in the archive of CIFAR10 or CIFAR100, with three images in each batch."""
    key = "labels" if cls.meta["key"] == "label_names" else "fine_labels"
    files = {
        name: python2_batch(noise(3, 3072, seed=seed), [seed % 2, 1, 0], key)
        for seed, (name, _) in enumerate([*cls.train_list, *cls.test_list])
    }
    return files | {cls.meta["filename"]: pickle.dumps({cls.meta["key"]: ["cat", "dog"]}, 2)}


def tar_of(files, links=()):
    buffer = io.BytesIO()
    with tarfile.open(fileobj=buffer, mode="w:gz", compresslevel=1) as archive:
        for name, target in links:
            member = tarfile.TarInfo(name)
            member.type, member.linkname = tarfile.SYMTYPE, target
            archive.addfile(member)
        for name, data in files.items():
            member = tarfile.TarInfo(name)
            member.size = len(data)
            archive.addfile(member, io.BytesIO(data))
    return buffer.getvalue()


def mnist_at(cls, url, archives):
    """`cls`, with our address and checksums in place of the public ones."""
    resources = [(name, md5(data)) for name, data in archives.items()]
    return type(cls.__name__, (cls,), {"mirrors": [url], "resources": resources})


def cifar_at(cls, server, files=None, archive=None):
    """The same for CIFAR, whose archive is put on the server."""
    files = files or cifar_files(cls)
    archive = archive or tar_of({f"{cls.base_folder}/{name}": data for name, data in files.items()})
    server.files[cls.filename] = archive
    attributes = {
        "url": server.url + cls.filename,
        "tgz_md5": md5(archive),
        "train_list": [[name, md5(files[name])] for name, _ in cls.train_list],
        "test_list": [[name, md5(files[name])] for name, _ in cls.test_list],
        "meta": {**cls.meta, "md5": md5(files[cls.meta["filename"]])},
    }
    return type(cls.__name__, (cls,), attributes)


class _Handler(BaseHTTPRequestHandler):
    def do_HEAD(self):
        data = self.server.files.get(self.path[1:])
        self.send_response(404 if data is None else 200)
        self.send_header("Content-Length", str(len(data or b"")))
        self.end_headers()
        return data or b""

    def do_GET(self):
        self.server.asked.append(self.path[1:])
        data = self.do_HEAD()
        self.wfile.write(data[: len(data) // 2] if self.server.hangs_up else data)

    def log_message(self, *arguments):
        pass


@contextlib.contextmanager
def serving():
    """A server with `url`, a dict of `files`, the names `asked` for, and a switch `hangs_up`."""
    with HTTPServer(("127.0.0.1", 0), _Handler) as server:
        server.url = f"http://127.0.0.1:{server.server_port}/"
        server.files, server.asked, server.hangs_up = {}, [], False
        thread = threading.Thread(target=server.serve_forever, args=[0.005])
        thread.start()
        try:
            yield server
        finally:
            server.shutdown()
            thread.join()


@contextlib.contextmanager
def closed_port():
    """An address that refuses connections, as a machine without a network does."""
    with socket.socket() as held:
        held.bind(("127.0.0.1", 0))
        yield f"http://127.0.0.1:{held.getsockname()[1]}/"


def write_photos(root):
    """A folder as people have them. Returns the images' paths from `root`, in the right order."""
    modes = {
        "Zebra/b.JPG": "RGB", "Zebra/cmyk.jpeg": "CMYK", "Zebra/more/a.webp": "RGB",
        "crème brûlée/gray.png": "L", "crème brûlée/palette.PNG": "P",
        "猫/one bit.bmp": "1", "猫/写真.png": "RGBA",
    }  # fmt: skip
    for seed, (name, mode) in enumerate(modes.items()):
        (root / name).parent.mkdir(parents=True, exist_ok=True)
        PIL.Image.fromarray(noise(6, 8, 3, seed=seed)).convert(mode).save(root / name)
    for stray in (".DS_Store", "Zebra/.DS_Store", "Zebra/Thumbs.db", "notes.txt"):
        (root / stray).write_bytes(b"\0")
    return list(modes)
