"""Rendering a page. Every value is escaped, so users' text stays text."""

from importlib.metadata import version

from jinja2 import ChoiceLoader, Environment, PackageLoader, StrictUndefined

from npp_console.session.wording import clock


def render(package: str, template: str, **values: object) -> str:
    """`package` holds the template; the shared frame and chart are this package's."""
    environment = Environment(
        loader=ChoiceLoader([PackageLoader(package), PackageLoader(__name__.rpartition(".")[0])]),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.filters["clock"] = clock
    return environment.get_template(template).render(version=version("npp-console"), **values)
