"""A file is replaced whole or not at all."""

import os

import pytest

import tensorlite as torch
from tensorlite._files.atomic import replacing


def test_a_failure_leaves_the_old_file_and_no_other(tmp_path):
    path = tmp_path / "model.pt"
    torch.save(1, path)
    with pytest.raises(TypeError, match="generator"):
        torch.save([torch.ones(1), (x for x in "ab")], path)
    with pytest.raises(KeyboardInterrupt), replacing(path) as file:
        file.write(b"half")
        raise KeyboardInterrupt
    assert (torch.load(path), os.listdir(tmp_path)) == (1, ["model.pt"])


@pytest.mark.skipif(os.name != "posix", reason="needs POSIX permissions and links")
def test_links_and_permissions_are_kept(tmp_path):
    real, link = tmp_path / "real.pt", tmp_path / "link.pt"
    real.touch(0o600)
    link.symlink_to(real)
    torch.save(2, link)
    assert (link.is_symlink(), torch.load(real), real.stat().st_mode & 0o777) == (True, 2, 0o600)


def test_errors_name_the_target(tmp_path):
    with pytest.raises(FileNotFoundError, match=r"a\.svg"), replacing(tmp_path / "no" / "a.svg"):
        pass
    with pytest.raises(RuntimeError, match="Parent directory"):
        torch.save(1, tmp_path / "no" / "a.pt")


def test_a_named_tensor_is_refused_before_anything_is_written(tmp_path):
    with pytest.raises(RuntimeError, match=r"cannot save.*rename\(None\)"):
        torch.save({"a": torch.ones(2).refine_names("x")}, tmp_path / "a.pt")
    assert os.listdir(tmp_path) == []
