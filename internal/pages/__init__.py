"""The look that every page shares: templates, styles, scripts and syntax highlighting."""

from internal.pages.highlight import highlight_lines
from internal.pages.render import render_page

__all__ = ["highlight_lines", "render_page"]
