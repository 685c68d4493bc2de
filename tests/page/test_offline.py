"""The page with Python inside it, as one file and as a folder."""

import io
import os
import shutil
import zipfile
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from threading import Thread

import pytest
from conftest import SAMPLES
from playwright.sync_api import expect
from programs import run
from teacher import box, download, drop, menu, paste, press, preview

pytestmark = pytest.mark.skipif(not (shutil.which("npm") or os.getenv("CI")), reason="needs npm")


def requests_of(tab):
    asked = []
    tab.context.on("request", lambda request: asked.append(request.url[:100]))
    return asked


def test_one_file_goes_from_homework_to_marks(tab, cli):
    cli.key("page", "-o", "stepsolver.html")
    assert Path("stepsolver.html").stat().st_size <= 60_000_000
    asked = requests_of(tab)
    tab.context.set_offline(True)
    tab.goto(Path("stepsolver.html").resolve().as_uri())
    paste(tab, (SAMPLES / "cycling.txt").read_text("utf-8"))
    expect(preview(tab)).to_contain_text("Answer")
    download(tab, "Save the assignment", "own.toml")
    menu(tab, "Format").select_option("text")
    assert download(tab, "Download the key", "got").decode() == cli.key("assignment", "own.toml")
    archive = zipfile.ZipFile(io.BytesIO(download(tab, "Download versions", "versions.zip")))
    archive.extract("answers.csv")
    for name in ("versions.zip", "answers.csv"):
        drop(tab.locator("#marking-step"), name)
    expect(tab.get_by_text("the scores are final")).to_be_visible()
    box(tab, "Title").fill("自転車")
    menu(tab, "Language").select_option("ja")
    menu(tab, "Format").select_option("pdf")
    download(tab, "Download the key", "key.pdf")
    assert "自転車" in run("pdftotext", "key.pdf", "-")
    assert all(url.startswith(("file:", "data:", "blob:")) for url in asked)


def test_a_folder_works_on_a_static_host(tab, cli):
    cli.key("page", "-o", "site")
    handler = partial(SimpleHTTPRequestHandler, directory=Path("site").resolve())
    with ThreadingHTTPServer(("127.0.0.1", 0), handler) as host:
        Thread(target=host.serve_forever, daemon=True).start()
        asked, home = requests_of(tab), f"http://127.0.0.1:{host.server_port}/"
        tab.goto(home)
        press(tab, "Rents")
        expect(preview(tab)).to_contain_text("prediction interval")
        host.shutdown()
    assert all(url.startswith((home, "data:")) for url in asked)
