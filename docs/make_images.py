"""Redraw the pictures in docs/images from a real clip and the packaged models.

    python docs/make_images.py CLIP [--set form=correct] [--walk WALK EXAMPLE] [--report HTML]

The screenshots need Playwright, and Chromium on PATH.
"""

import argparse
import io
import shutil
import tempfile
from pathlib import Path

from PIL import Image
from playwright.sync_api import Browser, Page, sync_playwright

import modiffae
from modiffae.files import write_atomically
from modiffae.viewer import scene_of_edit, view, view_scene
from modiffae.viewer.studio import Studio
from modiffae.viewer.style import GRID

IMAGES = Path(__file__).parent / "images"
QUIET = "background-networking", "component-update", "sync", "quic"
PHONE, GAP = {"width": 390, "height": 780}, 16  # pixels


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("clip", type=Path)
    parser.add_argument("--set", default="form=correct", metavar="NAME=VALUE")
    parser.add_argument("--model", type=Path)
    parser.add_argument("--walk", type=Path, nargs=2, help="also draw one like the other")
    parser.add_argument("--report", type=Path, help="also photograph this report of `evaluate`")
    arguments = parser.parse_args()
    if arguments.walk:
        walk, example = map(modiffae.read, arguments.walk)
        restyled = modiffae.load().edit(walk, like=example)
        view([walk, restyled], IMAGES / "walk.gif", ["Recorded", "Like the example"])
    name, _, value = arguments.set.partition("=")
    model, motion = modiffae.load(arguments.model), modiffae.read(arguments.clip)
    edit = model.edit_and_report(motion, {name: value})
    both, titles = [motion, edit.motion], ["Recorded", f"Edited to {name}={value}"]
    view(both, IMAGES / "edit.gif", titles)
    scene = scene_of_edit(edit)

    with sync_playwright() as playwright, tempfile.TemporaryDirectory() as folder:
        browser = playwright.chromium.launch(
            executable_path=shutil.which("chromium"),
            args=["--no-first-run", *(f"--disable-{feature}" for feature in QUIET)],
        )
        view_scene(scene, Path(folder, "page.html"), "Your squat, week 3", "Three sets of ten.")
        save("page.png", on_phones(browser, Path(folder, "page.html").as_uri()))
        page = browser.new_page(viewport={"width": 1366, "height": 768}, reduced_motion="reduce")
        with Studio(model if arguments.model else None, motion, port=0) as studio:
            page.goto(studio.url)
            page.get_by_label(name, exact=True).select_option(value)
            page.get_by_text("Copy this").wait_for()
            moment = scene.data()["cues"][0]["time"] or 0
            page.get_by_label("Time", exact=True).fill(f"{round(moment, 1):g}")
            page.get_by_label("Time", exact=True).blur()
            save("studio.png", photograph(page))
        if arguments.report:
            page.set_viewport_size({"width": 1100, "height": 720})
            page.goto(arguments.report.resolve().as_uri())
            save("report.png", photograph(page))
        browser.close()


def on_phones(browser: Browser, address: str) -> bytes:
    """Side by side: the page as it opens, at its last change, and with scripts off."""
    sheet, file = (
        Image.new("RGB", (3 * PHONE["width"] + 2 * GAP, PHONE["height"]), GRID),
        io.BytesIO(),
    )
    for at in range(3):
        page = browser.new_page(viewport=PHONE, has_touch=True, java_script_enabled=at < 2)
        page.goto(address)
        if at == 1:
            page.locator(".changes button").last.tap()
        sheet.paste(Image.open(io.BytesIO(photograph(page))), (at * (PHONE["width"] + GAP), 0))
    sheet.save(file, "PNG")
    return file.getvalue()


def photograph(page: Page) -> bytes:
    page.wait_for_timeout(500)
    return page.screenshot()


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
