"""A record as an HTML page and as a PDF. Reports read nothing but the record, and compute no statistics."""

from prefect_parsimony.reports.branding import check_branding
from prefect_parsimony.reports.page import render_html
from prefect_parsimony.reports.pdf import PdfUnavailable, render_pdf

__all__ = ["PdfUnavailable", "check_branding", "render_html", "render_pdf"]
