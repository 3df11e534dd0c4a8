"""The HTML report as a PDF."""

import contextlib
import io
import threading
from types import ModuleType

from prefect_parsimony.errors import ParsimonyError

_INSTALL_PANGO = """\
The PDF needs the Pango library, which could not be loaded. Install it:
  Debian, Ubuntu:  sudo apt-get install libpango-1.0-0 libpangoft2-1.0-0 libharfbuzz-subset0
  Fedora:          sudo dnf install pango
  macOS:           brew install pango, then export DYLD_FALLBACK_LIBRARY_PATH="$(brew --prefix)/lib"
  Windows:         install MSYS2, run `pacman -S mingw-w64-x86_64-pango` in its shell,
                   and set WEASYPRINT_DLL_DIRECTORIES=C:\\msys64\\mingw64\\bin
Then `parsimony report RUN --out DIR` makes the PDF from the record."""

# Pango's font maps are not safe to use from two threads.
_LAYOUT = threading.Lock()


class PdfUnavailable(ParsimonyError):
    """This machine lacks the system library that lays out a PDF."""


def render_pdf(html: str, decision_json: bytes) -> bytes:
    """The page as a PDF with bookmarks, and with the record attached as decision.json."""
    with _LAYOUT:
        weasyprint = _import_weasyprint()
        fetcher = weasyprint.URLFetcher(allowed_protocols={"data"})
        record = weasyprint.Attachment(file_obj=io.BytesIO(decision_json), name="decision.json", relationship="Data")
        return weasyprint.HTML(string=html, url_fetcher=fetcher).write_pdf(attachments=[record])


def _import_weasyprint() -> ModuleType:
    try:
        with contextlib.redirect_stdout(io.StringIO()):  # WeasyPrint prints a banner before it fails
            import weasyprint
    except OSError as error:
        raise PdfUnavailable(_INSTALL_PANGO) from error
    return weasyprint
