"""Folders of images, and reading and writing single files."""

import PIL.Image
import pytest

import tensorlite as torch
from tensorlite.vision import datasets, io, transforms, utils
from tests.vision import files


def test_an_ordinary_folder_just_works(tmp_path):
    names = files.write_photos(tmp_path)
    for folder in (".ipynb_checkpoints", "__MACOSX/Zebra"):
        (tmp_path / folder).mkdir(parents=True)
    (tmp_path / "Zebra" / "._b.JPG").write_bytes(b"\0\5\26\7")
    dataset = datasets.ImageFolder(tmp_path, transforms.ToTensor())
    assert dataset.classes == ["Zebra", "crème brûlée", "猫"]
    assert [path for path, _ in dataset.samples] == [str(tmp_path / name) for name in names]
    [(images, labels)] = torch.utils.data.DataLoader(dataset, batch_size=10)
    assert (images.shape, labels.tolist()) == ((7, 3, 6, 8), [0, 0, 0, 1, 1, 2, 2])


@pytest.mark.parametrize("kept", [0, 20, 100])
@pytest.mark.parametrize("suffix", ["png", "jpg"])
def test_a_damaged_image_is_named(tmp_path, suffix, kept):
    (path := tmp_path / "a" / f"broken.{suffix}").parent.mkdir()
    PIL.Image.fromarray(files.noise(20, 20, 3)).save(path)
    path.write_bytes(path.read_bytes()[:kept])
    with pytest.raises(OSError, match=f"broken.{suffix}"):
        datasets.ImageFolder(tmp_path)[0]
    with pytest.raises(RuntimeError, match=f"broken.{suffix}"):
        io.read_image(path)


@pytest.mark.parametrize(
    ("mode", "channels"), [("RGB", 3), ("L", 1), ("LA", 2), ("RGBA", 4), ("P", 1), ("1", 1)]
)
def test_read_modes(tmp_path, mode, channels):
    PIL.Image.new("RGB", (3, 2), "white").convert(mode).save(path := tmp_path / "a.png")
    assert io.read_image(path).shape == (channels, 2, 3)
    for count, wanted in enumerate(["GRAY", "gray_alpha", io.ImageReadMode.RGB, "RGBA"], 1):
        image = io.decode_image(io.read_file(path), wanted)
        assert image.dtype is torch.uint8 and image.equal(torch.full((count, 2, 3), 255).byte())


def test_a_palette_with_transparency(tmp_path):
    image = PIL.Image.frombytes("P", (2, 1), b"\0\1")
    image.putpalette([10, 20, 30, 40, 50, 60])
    (path := tmp_path / "a" / "a.png").parent.mkdir()
    image.save(path, transparency=b"\x80\xff")
    assert io.read_image(path).tolist() == [[[0, 1]]]
    assert io.read_image(path, "RGBA")[:, 0].T.tolist() == [[10, 20, 30, 128], [40, 50, 60, 255]]
    assert datasets.ImageFolder(tmp_path)[0][0].getpixel((0, 0)) == (10, 20, 30)


def test_sixteen_bits_are_kept(tmp_path):
    PIL.Image.new("I;16", (1, 1), 40000).save(path := tmp_path / "a.png")
    assert io.read_image(path).dtype is torch.uint16
    assert io.read_image(path, "RGBA").flatten().tolist() == [40000, 40000, 40000, 65535]


def test_a_photo_is_turned_only_if_asked(tmp_path):
    exif = PIL.Image.Exif()
    exif[0x0112] = 6
    PIL.Image.new("RGB", (3, 2)).save(path := tmp_path / "a.jpg", exif=exif)
    assert io.read_image(path).shape == (3, 2, 3)
    assert io.read_image(path, apply_exif_orientation=True).shape == (3, 3, 2)


def test_save_image_round_trips_and_a_failure_keeps_the_old_file(tmp_path):
    pixels = torch.tensor(files.noise(4, 5, 6))
    utils.save_image(pixels / 255, path := tmp_path / "a.png")
    with pytest.raises(OSError, match="RGBA as JPEG"):
        utils.save_image(pixels / 255, path, "JPEG")
    with pytest.raises(RuntimeError, match="divide bytes by 255"):
        utils.save_image(pixels, path)
    assert io.read_image(path).equal(pixels)
    assert list(tmp_path.iterdir()) == [path]


def test_v2_refuses_to_crop_images_of_two_sizes_alike():
    images = [PIL.Image.new("L", (8, 8)), PIL.Image.new("L", (8, 4))]
    with pytest.raises(ValueError, match="multiple HxW dimensions"):
        transforms.v2.RandomCrop(4)(images)
