"""The look that every page shares: templates, styles, scripts and syntax highlighting."""

from internal.pages.highlight import Language, highlight_lines
from internal.pages.render import render_page, write_assets

__all__ = ["Language", "highlight_lines", "render_page", "write_assets"]
