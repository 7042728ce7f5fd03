"""Sphinx's settings for the manual."""

project = "Tessera"
extensions = ["myst_parser"]
myst_heading_anchors = 3
html_theme = "sphinx_rtd_theme"
html_show_copyright = False
highlight_language = "none"
