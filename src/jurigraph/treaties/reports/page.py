"""A comparison as one page of HTML."""

from jinja2 import Environment, PackageLoader

from jurigraph.treaties.reports.view import View


def report_page(view: View) -> str:
    environment = Environment(loader=PackageLoader("jurigraph"), autoescape=True, trim_blocks=True)
    return environment.get_template("report.html").render(view=view)
