"""What is installed is the source, so that a student can read it there."""

import zipfile

from tests.building import ROOT


def test_it_is_pure_python(wheel):
    assert wheel.name.endswith("-py3-none-any.whl")


def test_its_files_are_the_repositorys_byte_for_byte(wheel):
    with zipfile.ZipFile(wheel) as archive:
        packed = {
            name.rpartition(".data/data/share/tensorlite/")[2]: archive.read(name)
            for name in archive.namelist()
            if ".dist-info/" not in name
        }
    source = {
        file.relative_to(ROOT).as_posix(): file.read_bytes()
        for file in (*ROOT.glob("tensorlite/**/*"), *ROOT.glob("examples/**/*"))
        if file.is_file() and "__pycache__" not in file.parts
    }
    assert "tensorlite/py.typed" in packed
    assert packed == source
