"""Checks that apply to every page."""

import re

from playwright.sync_api import expect

PHONE = {"width": 360, "height": 740}
# WCAG's ratio for small text. Disabled buttons are exempt from it.
FAINT_TEXT = """() => {
    const canvas = new OffscreenCanvas(1, 1).getContext("2d", { willReadFrequently: true });
    function luminance(layers) {
        for (canvas.fillStyle of layers) canvas.fillRect(0, 0, 1, 1);
        const [r, g, b] = [...canvas.getImageData(0, 0, 1, 1).data].map(value => value / 255)
            .map(value => value <= 0.04045 ? value / 12.92 : ((value + 0.055) / 1.055) ** 2.4);
        return 0.2126 * r + 0.7152 * g + 0.0722 * b;
    }
    const [faint, seen] = [[], new Set()];
    for (const node of document.querySelectorAll("body *:not(svg *, [aria-disabled=true])")) {
        const hasText = [...node.childNodes].some(child => child.nodeValue?.trim());
        if (!hasText || node.disabled || !node.checkVisibility()) continue;
        const behind = [];
        for (let at = node; at; at = at.parentElement) {
            behind.unshift(getComputedStyle(at).backgroundColor);
        }
        const layers = [...behind, getComputedStyle(node).color];
        if (seen.has(String(layers))) continue;
        seen.add(String(layers));
        const [dark, light] = [luminance(behind), luminance(layers)].sort();
        if ((light + 0.05) / (dark + 0.05) < 4.5) faint.push(node.outerHTML.slice(0, 100));
    }
    return faint;
}"""
INVISIBLE_STOPS = """() => [...document.querySelectorAll("body *")]
    .filter(node => node.tabIndex >= 0 && node.checkVisibility({ contentVisibilityAuto: true }))
    .filter(node => Math.min(node.offsetWidth, node.offsetHeight) < 6)
    .map(node => node.outerHTML.slice(0, 100))"""


def expect_fragment(page, fragment):
    """Wait for it: `page.url` is Playwright's copy, which can lag behind a key or a click."""
    expect(page).to_have_url(re.compile(f"^[^#]*{re.escape(fragment)}$"))


def check_legible(page):
    """All text has enough contrast in both themes, and the keyboard stops only at what shows."""
    assert not (stops := page.evaluate(INVISIBLE_STOPS)), stops
    for scheme in "dark", "light":
        page.emulate_media(color_scheme=scheme)
        assert not (faint := page.evaluate(FAINT_TEXT)), (scheme, faint)


def fits_the_window(page):
    return page.evaluate("document.documentElement.scrollWidth <= innerWidth")
