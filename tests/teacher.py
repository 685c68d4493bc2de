"""What a teacher does on the page, by the roles and names of its controls."""

import subprocess
import sys
from base64 import b64encode
from contextlib import contextmanager
from pathlib import Path

DROP = """(target, [name, data]) => {
  const dataTransfer = new DataTransfer();
  dataTransfer.items.add(new File([Uint8Array.from(atob(data), (c) => c.charCodeAt(0))], name));
  target.dispatchEvent(new DragEvent("drop", { dataTransfer, bubbles: true, cancelable: true }));
}"""


@contextmanager
def serving(*arguments):
    command = sys.executable, "-m", "stepsolver", "page", "--no-browser", "--port=0", *arguments
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as server:
        try:
            yield server.stdout.readline().strip()
        finally:
            server.terminate()


def box(place, name):
    return place.get_by_role("textbox", name=name, exact=True)


def menu(place, name):
    return place.get_by_role("combobox", name=name, exact=True)


def press(place, name):
    place.get_by_role("button", name=name, exact=True).click()


def group(tab, name):
    return tab.get_by_role("group", name=name, exact=True)


def preview(tab):
    return tab.get_by_role("region", name="Preview").frame_locator("iframe").locator("body")


def paste(tab, text):
    box(tab, "Homework").fill(text)
    press(tab, "Read the homework")


def drop(place, name):
    place.evaluate(DROP, [name, b64encode(Path(name).read_bytes()).decode()])


def download(tab, button, name):
    with tab.expect_download(timeout=120_000) as started:
        press(tab, button)
    started.value.save_as(name)
    return Path(name).read_bytes()
