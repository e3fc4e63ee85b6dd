"""The studio, timed inside a real browser from an action until its result has been drawn."""

import itertools
import shutil
from pathlib import Path

from playwright.sync_api import sync_playwright

from benchmarks.timing import Timing, typical
from modiffae.viewer.studio import Studio

_QUIET = "background-networking", "component-update", "sync", "quic"
_STOPWATCH = """() => {
    window.taken = new Promise((done) => addEventListener("input", () => {
        const start = performance.now();
        addEventListener("drawn", function stop() {
            if (document.body.ariaBusy === "true") return;
            removeEventListener("drawn", stop);
            done((performance.now() - start) / 1000);
        });
    }, {once: true, capture: true}));
}"""


def time_studio(clip: Path, action: str, target: str) -> Timing:
    """`action` is "open" or "slider"."""
    if not (chromium := shutil.which("chromium") or shutil.which("chromium-browser")):
        return Timing(note="Chromium is not on PATH")
    with Studio(port=0) as studio, sync_playwright() as playwright:
        flags = ["--no-first-run", *(f"--disable-{feature}" for feature in _QUIET)]
        browser = playwright.chromium.launch(executable_path=chromium, args=flags)
        page = browser.new_page(viewport={"width": 1366, "height": 768}, reduced_motion="reduce")
        page.goto(studio.url)
        page.wait_for_selector("body[aria-busy=false]")
        strengths = itertools.cycle(["0.95", "0.9", "0.85", "0.8", "0.75"])

        def timed(what: str) -> float:
            page.evaluate(_STOPWATCH)
            if what == "open":
                page.locator("[data-role=clip]").set_input_files(clip)
            elif what == "target":
                page.get_by_label(name, exact=True).select_option(value)
            else:
                page.get_by_label("Strength", exact=True).fill(next(strengths))
            return float(page.evaluate("taken"))

        name, _, value = target.partition("=")
        timed("open")
        if action == "slider":
            timed("target")
            page.get_by_text("What changed").wait_for()
        return typical(lambda: timed(action))
