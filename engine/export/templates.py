"""Fills the templates in resources/templates."""

from functools import cache

import jinja2

from ..resources import RESOURCES


@cache
def _environment() -> jinja2.Environment:
    environment = jinja2.Environment(
        loader=jinja2.FileSystemLoader(RESOURCES / "templates"),
        autoescape=jinja2.select_autoescape(["html", "svg"]),
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.filters["repr"] = repr
    return environment


def fill(template: str, **values: object) -> str:
    return _environment().get_template(template).render(values)
