"""Drives the pages in the system's Chromium.

A test that uses `page` or `open_page` fails on a console error, an uncaught exception, a dialog
or a request to the network. Without Chromium these tests skip, unless GENMIRROR_REQUIRE_BROWSER=1.
"""

import os
import shutil

import pytest
from playwright.sync_api import sync_playwright

LAPTOP = {"width": 1366, "height": 768}


# Playwright keeps an event loop running in this thread, so it must not outlive a module's tests.
@pytest.fixture(scope="module")
def browser():
    chromium = shutil.which("chromium") or shutil.which("chromium-browser")
    if chromium is None:
        if os.environ.get("GENMIRROR_REQUIRE_BROWSER") == "1":
            pytest.fail("GENMIRROR_REQUIRE_BROWSER=1, but there is no chromium on PATH")
        pytest.skip("there is no chromium on PATH")
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=chromium)
        yield browser
        browser.close()


@pytest.fixture
def page(browser):
    problems = []

    def on_console(message):
        if message.type == "error":
            problems.append(f"console: {message.text}")

    def on_request(request):
        if not request.url.startswith(("file:", "data:")):
            problems.append(f"request: {request.url}")

    def on_dialog(dialog):
        problems.append(f"dialog: {dialog.message}")
        dialog.dismiss()

    context = browser.new_context(viewport=LAPTOP, offline=True)
    page = context.new_page()
    page.set_default_timeout(15_000)
    page.on("console", on_console)
    page.on("request", on_request)
    page.on("dialog", on_dialog)
    page.on("pageerror", lambda error: problems.append(f"exception: {error}"))
    yield page
    context.close()
    assert problems == []


@pytest.fixture
def open_page(page):
    """`open_page(path, "#fragment")` loads a file, and returns the page."""

    def load(path, fragment=""):
        page.goto(path.as_uri() + fragment)
        return page

    return load
