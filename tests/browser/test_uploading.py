import shutil
import zipfile

from playwright.sync_api import expect

from tests.media.videos import write_video
from tests.support.main_job import join


def test_a_manager_goes_from_a_folder_of_videos_to_a_release(
    installation, browser, generated_clips, tmp_path
):
    folder = shutil.copytree(generated_clips, tmp_path / "clips")
    (folder / "notes.txt").write_text("not a video")
    write_video(folder / "waving" / "anim.gif", "-c:v", "gif")
    table = tmp_path / "captions.csv"
    table.write_text("clip,place,person,action\nsecret-000,台所,女性,料理している\n", encoding="utf-8")
    installation.run("import_clips", generated_clips / "reading", "--prefix", "first")
    installation.serve()
    page = join(installation, browser, "manager", "manager")
    pages = f"{installation.url}/admin/campaigns/default"

    page.goto(f"{pages}/imports/")
    page.get_by_role("button", name="Upload and import").click()
    expect(page.get_by_text("Choose at least one video.")).to_be_visible()
    page.get_by_label("A whole folder").set_input_files(folder)
    page.route("**/files/", lambda route: route.abort(), times=1)
    page.get_by_role("button", name="Upload and import").click()
    expect(page.locator("output")).to_have_text("7 / 8")
    page.get_by_role("button", name="Send these again").click()
    expect(page.locator(".transfers .figures")).to_have_text("Added7Not videos1")
    expect(page.locator(".transfers pre")).to_contain_text("notes.txt")

    page.get_by_role("navigation", name="What to import").get_by_text("Captions").click()
    page.get_by_label("File", exact=True).set_input_files(table)
    page.get_by_label("need no review").check()
    page.get_by_role("button", name="Import the captions").click()
    expect(page.locator(".transfers .figures").first).to_have_text("Added1")

    page.goto(f"{pages}/clips/?label=walking")
    page.locator(".watch summary").first.press("Enter")
    expect(page.locator("video").first).to_have_js_property("paused", False)

    page.goto(f"{pages}/dashboard/")
    expect(page.locator(".figures")).to_contain_text("1 / 50")

    page.goto(f"{pages}/releases/")
    page.get_by_label("Include the videos").check()
    page.get_by_role("button", name="Make a release").click()
    with page.expect_download() as download:
        page.get_by_role("link", name="Download").click()
    names = zipfile.ZipFile(download.value.path()).namelist()
    assert any(name.endswith("/videos/walking/secret-000.mp4") for name in names)
