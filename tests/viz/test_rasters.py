"""`heatmap` and `image`: their PNG files are read back with Pillow."""

import base64
import io
import re

import numpy as np
import pytest
from PIL import Image

import tensorlite as torch
from tensorlite import viz
from tests.viz.support import assert_draws


def pixels_in(picture, mode):
    files = re.findall(r'base64,([^"]*)"', picture._repr_html_())
    return [np.array(Image.open(io.BytesIO(base64.b64decode(f))).convert(mode)) for f in files]


def noise(*shape):
    return torch.from_numpy(np.random.default_rng(0).random(shape, np.float32))


def test_the_statistics_are_of_the_finite_elements():
    t = (noise(300, 400) - 0.2).T
    t[0, :3], t[5, 5], t[6, 6] = torch.nan, torch.inf, -torch.inf
    finite = t[t.isfinite()]
    for picture in (viz.heatmap(t), viz.image(t)):
        found = re.search(r"min (.*), max (.*), mean (.*), NaN 3, inf 2", str(picture))
        real = [finite.min().item(), finite.max().item(), finite.mean().item()]
        assert list(map(float, found.groups())) == pytest.approx(real, rel=5e-3)
    assert "t: shape (30,), NaN 30, inf 0" in str(viz.heatmap(torch.full((30,), torch.nan)))


def test_a_small_heat_map_has_the_numbers():
    t = torch.arange(-6, 6).view(2, 2, 3)
    assert_draws(viz.heatmap(t), t, "t")


def test_a_pixel_has_the_sign_and_size_of_its_element():
    t = noise(40, 50) * 2 - 1
    [pixels] = pixels_in(viz.heatmap(t), "RGBA")
    size = ((pixels[..., 3] / 255 - 0.04) / 0.92) ** 2
    signed = np.where(pixels[..., 0] > pixels[..., 2], size, -size)
    assert signed == pytest.approx((t / t.abs().max()).numpy(), abs=0.02)


def test_scaling_down_hides_neither_an_outlier_nor_a_nan():
    t = torch.zeros(1000, 700)
    t[501, 301], t[999, 699] = -9, torch.nan
    picture = viz.heatmap(t)
    [pixels] = pixels_in(picture, "RGBA")
    assert "stands for 4\N{MULTIPLICATION SIGN}3 elements" in picture._repr_html_()
    assert np.argwhere(pixels[..., 3] > 128).tolist() == [[125, 100], [249, 233]]
    assert str(picture).count("N│") == 1


def test_a_raster_has_no_pixel_that_the_page_would_drop():
    for picture in (viz.heatmap(noise(200, 2000)), viz.image(noise(2, 1, 300, 200))):
        shown = re.search(r'width="(\d+)" height="(\d+)"', picture._repr_html_())
        height, width = pixels_in(picture, "RGBA")[0].shape[:2]
        assert (width <= int(shown[1]), height <= int(shown[2])) == (True, True)


def test_each_spot_says_what_is_under_it():
    t = noise(2, 50, 70)
    spots = re.findall(r'title="(t\[.*?\]): from (.*?) to (.*?)"', viz.heatmap(t)._repr_html_())
    parts = [eval(code, {"t": t}) for code, _, _ in spots]
    assert sum(part.numel() for part in parts) == t.numel()
    for part, (_, low, high) in zip(parts, spots, strict=True):
        assert (float(low), float(high)) == pytest.approx(
            (part.min().item(), part.max().item()), rel=5e-3
        )


def test_an_image_has_its_own_pixels():
    t = (noise(2, 3, 9, 7) * 255).byte()
    for given in (t, t / 255):
        assert np.array_equal(pixels_in(viz.image(given), "RGB"), t.permute(0, 2, 3, 1).numpy())
    maps = t.view(6, 9, 7)
    assert np.array_equal(pixels_in(viz.image(maps), "L"), maps.numpy())
    assert "Each of the 6 channels" in str(viz.image(maps))


def test_other_ranges_are_stretched_and_say_so():
    picture = viz.image(torch.tensor([[-2.0, -1.0, 3.0, torch.nan]]))
    assert pixels_in(picture, "RGB")[0].tolist() == [[[0] * 3, [51] * 3, [255] * 3, [245, 70, 150]]]
    assert "-2 is black and 3 is white" in str(picture)


def test_a_large_image_is_the_means_of_its_blocks():
    t = noise(3, 600, 600)
    picture = viz.image(t)
    step = int(re.search(r"each dot is the mean of (\d+)", picture._repr_html_())[1])
    means = torch.nn.functional.avg_pool2d(t, step, ceil_mode=True).permute(1, 2, 0)
    assert np.abs(pixels_in(picture, "RGB")[0] - means.numpy() * 255).max() < 0.51


@pytest.mark.parametrize(
    "shape", [(4, 300, 300), (40, 3, 64, 64), (1, 10**5), (12, 90, 90)], ids=str
)
def test_noise_of_any_shape_is_small(shape):
    t = noise(*shape) - 0.5
    for picture in (viz.heatmap(t), viz.image(t)):
        assert len(picture._repr_html_().encode()) < 200_000


def test_an_image_in_another_order_is_refused_with_the_way_to_mend_it():
    photo = torch.zeros(8, 8, 3)
    with pytest.raises(ValueError, match=r"draw photo.permute\(2, 0, 1\)"):
        viz.image(photo)
    with pytest.raises(ValueError, match=r"has shape \(784,\). Reshape it"):
        viz.image(torch.zeros(784))


def test_the_fold_of_a_large_tensor_opens_on_a_heat_map():
    html = noise(100, 200)._repr_html_()
    assert ">shape (100, 200), float32, 80,000 bytes</summary>" in html
    assert html.index("<img") < html.index("strides")
    assert "<img" not in noise(3, 4)._repr_html_()
    assert "t[::2, ::2]" in torch.zeros(4000, 4000)._repr_html_()


def test_a_narrow_range_gets_enough_digits():
    gains = torch.linspace(1.00111, 1.00311, 900).view(30, 30)
    assert "min 1.001, max 1.003, mean 1.002" in str(viz.heatmap(gains))
    legend = list(map(float, re.findall(r"\[.\] (\S+)", str(viz.heatmap(gains)))))
    assert legend == pytest.approx([1.0011, 1.0016, 1.0021, 1.0026, 1.0031], abs=2e-4)
    assert "1.001 is black and 1.003 is white" in str(viz.image(gains))
