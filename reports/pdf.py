"""The HTML report as a PDF."""

import contextlib
import io
import threading
from pathlib import Path
from types import ModuleType
from typing import Any

from prefect_parsimony.reports.segments import for_paper
from prefect_parsimony.schema.errors import ParsimonyError

_INSTALL_PANGO = """\
The PDF needs the Pango library, which could not be loaded. Install it:
  Debian, Ubuntu:  sudo apt-get install libpango-1.0-0 libpangoft2-1.0-0 libharfbuzz-subset0
  Fedora:          sudo dnf install pango
  macOS:           brew install pango, then export DYLD_FALLBACK_LIBRARY_PATH="$(brew --prefix)/lib"
  Windows:         install MSYS2, run `pacman -S mingw-w64-x86_64-pango` in its shell,
                   and set WEASYPRINT_DLL_DIRECTORIES=C:\\msys64\\mingw64\\bin
Then `parsimony report RUN --out DIR` makes the PDF from the record."""

_FACES = {
    "DejaVuSans.ttf": ("Report Sans", ""),
    "DejaVuSans-Bold.ttf": ("Report Sans", "font-weight: bold"),
    "DejaVuSans-Oblique.ttf": ("Report Sans", "font-style: italic"),
    "DejaVuSansMono.ttf": ("Report Mono", ""),
}
_FRONT_SCALES = (1.1, 1, 0.92, 0.82, 0.7, 0.58, 0.48)
_LAYOUT = threading.Lock()  # WeasyPrint makes no promise about threads


class PdfUnavailable(ParsimonyError):
    """This machine lacks the system library that lays out a PDF."""


def render_pdf(html: str, decision_json: bytes) -> bytes:
    """The page as a PDF with bookmarks, and with the record attached as decision.json."""
    html = for_paper(html)
    with _LAYOUT:
        weasyprint = _import_weasyprint()
        fetcher = weasyprint.URLFetcher(allowed_protocols={"data"})
        front = weasyprint.HTML(string=html.partition('id="details"')[0], url_fetcher=fetcher)
        fonts = _fonts(weasyprint)
        sheet = _fitting(weasyprint, front, fonts)
        document = weasyprint.HTML(string=html, url_fetcher=fetcher).render(font_config=fonts, stylesheets=[sheet])
        record = weasyprint.Attachment(file_obj=io.BytesIO(decision_json), name="decision.json", relationship="Data")
        return document.write_pdf(attachments=[record])


def _fonts(weasyprint: ModuleType) -> Any:
    """The machine's fonts, and the DejaVu that matplotlib ships, so that Latin text is set alike everywhere."""
    import matplotlib  # slow to load

    folder, fonts = Path(matplotlib.get_data_path(), "fonts", "ttf"), weasyprint.text.fonts.FontConfiguration()
    faces = "".join(
        f'@font-face {{ font-family: "{family}"; src: url("{(folder / file).as_uri()}"); {style} }}'
        for file, (family, style) in _FACES.items()
    )
    weasyprint.CSS(string=faces, font_config=fonts, url_fetcher=weasyprint.URLFetcher(allowed_protocols={"file"}))
    return fonts


def _fitting(weasyprint: ModuleType, front: Any, fonts: Any) -> Any:
    """The style sheet with the largest type at which the summary takes one page."""
    for scale in _FRONT_SCALES:
        sheet = weasyprint.CSS(string=f"#summary {{ font-size: {scale}em }}")
        if len(front.render(font_config=fonts, stylesheets=[sheet]).pages) == 1:
            break
    return sheet


def _import_weasyprint() -> ModuleType:
    try:
        with contextlib.redirect_stdout(io.StringIO()):  # WeasyPrint prints a banner before it fails
            import weasyprint
    except OSError as error:
        raise PdfUnavailable(_INSTALL_PANGO) from error
    return weasyprint
