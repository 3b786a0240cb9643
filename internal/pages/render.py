"""Turn a template into a page that needs no network and no server.

A tool keeps its `templates/` and `static/` folders in its own package. Its templates extend
`base.html`, and name their own styles and scripts:

    {% extends "base.html" %}
    {% set styles = ["report.css"] %}
    {% set scripts = ["report.js"] %}
"""

from collections.abc import Iterable
from functools import cache, partial
from importlib.resources import files
from pathlib import Path

import jinja2
from markupsafe import Markup

from internal import pin
from internal.files import replace_file

SHARED = "internal.pages"
BASE_ASSETS = ("base.css", "base.js")


def read_asset(package: str, name: str) -> Markup:
    """A style sheet or script of ours: the tool's own, or else the shared one."""
    own = files(package) / "static" / name
    asset = own if own.is_file() else files(SHARED) / "static" / name
    return Markup(asset.read_text(encoding="utf-8"))


@cache
def environment(package: str) -> jinja2.Environment:
    env = jinja2.Environment(
        loader=jinja2.ChoiceLoader([jinja2.PackageLoader(package), jinja2.PackageLoader(SHARED)]),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        keep_trailing_newline=True,
    )
    env.globals.update(pin=pin, asset=partial(read_asset, package), assets_url=None)
    env.policies["json.dumps_kwargs"] = {"separators": (",", ":")}
    return env


def render_page(package: str, template: str, /, **context: object) -> str:
    """Render a template of `package`, with its styles and scripts inside the page.

    A site of many pages passes `assets_url` (such as "static/") to link to the files that
    `write_assets` wrote instead.
    """
    page = environment(package).get_template(template).render(context)
    # A program's text may hold lone surrogates, which no encoding of a page can carry.
    return page.encode("utf-8", "backslashreplace").decode("utf-8")


def write_assets(package: str, names: Iterable[str], directory: Path) -> None:
    """Copy the shared assets and the named ones, for pages rendered with `assets_url`."""
    for name in (*BASE_ASSETS, *names):
        replace_file(directory / name, read_asset(package, name).encode())
