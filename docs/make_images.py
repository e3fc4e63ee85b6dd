"""Redraw the pictures in docs/images from a real clip and the packaged models.

    python docs/make_images.py CLIP [--set form=correct] [--walk WALK]

The screenshots need Playwright, and Chromium on PATH.
"""

import argparse
import io
import shutil
import tempfile
from pathlib import Path

from PIL import Image
from playwright.sync_api import Page, sync_playwright

import modiffae
from modiffae.files import write_atomically
from modiffae.viewer import render, view
from modiffae.viewer.actor import cast
from modiffae.viewer.strip import KEYFRAMES, keyframes
from modiffae.viewer.studio import Studio

IMAGES = Path(__file__).parent / "images"
QUIET = "background-networking", "component-update", "sync", "quic"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("clip", type=Path)
    parser.add_argument("--set", default="form=correct", metavar="NAME=VALUE")
    parser.add_argument("--model", type=Path)
    parser.add_argument("--walk", type=Path, help="also draw this one at another speed")
    arguments = parser.parse_args()
    if arguments.walk:
        walk = modiffae.read(arguments.walk)
        edit = modiffae.load("walking").edit_and_report(walk, {"speed": 1.7})
        titles = [f"Recorded, {edit.before.gait.speed:.2f} m/s", "speed → 1.7 m/s"]
        view([walk, edit.motion], IMAGES / "walk.gif", titles)
    name, _, value = arguments.set.partition("=")
    model, motion = modiffae.load(arguments.model), modiffae.read(arguments.clip)
    both, titles = [motion, model.edit(motion, {name: value})], ["Recorded", f"{name} → {value}"]
    view(both, IMAGES / "edit.gif", titles)
    save("edit.png", render(both, ".png", titles))
    (actor,) = cast([motion])
    moment = keyframes(actor)[KEYFRAMES // 2] / actor.rate

    with sync_playwright() as playwright, tempfile.TemporaryDirectory() as folder:
        browser = playwright.chromium.launch(
            executable_path=shutil.which("chromium"),
            args=["--no-first-run", *(f"--disable-{feature}" for feature in QUIET)],
        )
        page = browser.new_page(viewport={"width": 1366, "height": 768}, reduced_motion="reduce")
        with Studio(model, motion, port=0) as studio:
            page.goto(studio.url)
            page.get_by_label(name, exact=True).first.click()
            page.get_by_role("option", name=value, exact=True).click()
            page.get_by_text("What changed").wait_for()
            photograph(page, "studio.png", moment)
        view(both, Path(folder, "page.html"), titles)
        page.set_viewport_size({"width": 900, "height": 680})
        page.goto(Path(folder, "page.html").as_uri())
        page.get_by_label("Layout").select_option("overlaid")
        photograph(page, "page.png", moment)
        browser.close()


def photograph(page: Page, name: str, seconds: float) -> None:
    if page.get_by_label("In step").is_visible():
        page.get_by_label("In step").check()
    page.get_by_label("Time", exact=True).fill(f"{round(seconds, 1):g}")
    page.get_by_label("Time", exact=True).blur()
    page.wait_for_timeout(500)
    save(name, page.screenshot())


def save(name: str, png: bytes) -> None:
    """With a palette, which makes the file a third of the size."""
    small = io.BytesIO()
    image = Image.open(io.BytesIO(png)).convert("RGB")
    image.quantize(255, Image.Quantize.MAXCOVERAGE, dither=Image.Dither.NONE).save(
        small, "PNG", optimize=True
    )
    write_atomically(IMAGES / name, small.getvalue())


if __name__ == "__main__":
    main()
