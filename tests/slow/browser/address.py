"""Checks a page's address."""

import re

from playwright.sync_api import expect


def expect_fragment(page, fragment):
    """Wait for it: `page.url` is Playwright's copy, which can lag behind a key or a click."""
    expect(page).to_have_url(re.compile(f"^[^#]*{re.escape(fragment)}$"))
