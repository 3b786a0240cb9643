"""Turn a template into a page that needs no network and no server.

A tool keeps its `templates/` and `static/` folders in its own package. Its templates extend
`base.html`, and name their own styles and scripts:

    {% extends "base.html" %}
    {% set styles = ["report.css"] %}
    {% set scripts = ["report.js"] %}
"""

from functools import cache
from itertools import product

import jinja2
from markupsafe import Markup

from internal import pin


@cache
def environment(package: str) -> jinja2.Environment:
    folders = product((package, "internal.pages"), ("templates", "static"))
    loader = jinja2.ChoiceLoader([jinja2.PackageLoader(*folder) for folder in folders])
    env = jinja2.Environment(
        loader=loader,
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        keep_trailing_newline=True,
    )
    env.globals.update(pin=pin, asset=lambda name: Markup(loader.get_source(env, name)[0]))
    env.policies["json.dumps_kwargs"] = {"separators": (",", ":")}
    return env


def render_page(package: str, template: str, /, **context: object) -> str:
    """Render a template of `package`, with its styles and scripts inside the page."""
    page = environment(package).get_template(template).render(context)
    # A program's text may hold lone surrogates, which no encoding of a page can carry.
    return page.encode("utf-8", "backslashreplace").decode("utf-8")
