"""The report of `prepare`, in a browser."""

import modiffae


def test_the_report_can_be_navigated_and_read_on_a_phone(page, cli, example, tmp_path):
    names = [f"a rather long name for the recording of week {week}.c3d" for week in range(3)]
    for name in names:
        modiffae.write(example, tmp_path / name)
    (tmp_path / "labels.csv").write_text(
        "file,form\n" + "".join(f"{name},{form}\n" for name, form in zip(names, "aba", strict=True))
    )
    reason = "a doubt that takes many words to tell " * 3
    (tmp_path / "mine.csv").write_text(
        "file,action,mirror,first frame,last frame,reason\n"
        f"{names[0]},keep,,,,noise: {reason}\n{names[1]},keep,,,,\n"
        f"{names[2]},drop,,,,fall: {reason}\n"
    )
    clean = tmp_path.with_name(tmp_path.name + " clean")
    assert cli("prepare", tmp_path, "-o", clean, "--decisions", tmp_path / "mine.csv").code == 0
    page.set_viewport_size({"width": 390, "height": 400})
    page.goto((clean / "report.html").as_uri())
    assert page.evaluate("document.documentElement.scrollWidth") == 390
    page.get_by_role("navigation").get_by_role("link", name="Kept: noise").click()
    section = page.locator("section", has_text="Kept: noise")
    assert abs(section.get_by_role("heading").bounding_box()["y"]) < 50
    assert section.locator("td", has_text=reason.strip()).bounding_box()["width"] > 340
    section.get_by_role("link", name="Contents").click()
    assert abs(page.get_by_role("navigation").bounding_box()["y"]) < 1
