"""A served page, and real Chromium to drive it."""

import os
import shutil

import pytest
from playwright.sync_api import expect, sync_playwright
from teacher import serving

QUIET = ["--disable-background-networking", "--disable-component-update", "--disable-quic"]
PATIENCE = 60_000  # milliseconds
expect.set_options(timeout=PATIENCE)


@pytest.fixture(scope="module")
def address():
    with serving() as printed:
        yield printed


@pytest.fixture(scope="module")
def browser():
    if not (chromium := shutil.which("chromium")):
        (pytest.fail if os.getenv("CI") else pytest.skip)("chromium is not installed")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=chromium, args=QUIET)


@pytest.fixture
def tab(browser, cli):
    """Of a Chromebook's size. Any error in its scripts fails the test."""
    errors = []
    with browser.new_context(viewport={"width": 1366, "height": 650}) as context:
        page = context.new_page()
        page.set_default_timeout(PATIENCE)
        page.on("pageerror", lambda error: errors.append(error))
        yield page
    assert not errors
