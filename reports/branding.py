"""The user's logo and template. Both are named by a spec, so neither is trusted."""

import base64
import io
import logging
from collections.abc import Callable
from pathlib import Path
from typing import TypeVar
from xml.etree import ElementTree

from jinja2 import Template, TemplateSyntaxError, meta, nodes

from prefect_parsimony.reports.sandbox import environment
from prefect_parsimony.schema.errors import SpecError, suggestion
from prefect_parsimony.schema.record import Record
from prefect_parsimony.schema.spec import ReportSpec

BASE = "report.html"
_IMAGE_BYTES = 20_000_000
_IMAGE_PIXELS = 50_000_000
_EMBEDDED_BYTES = 300_000  # of an SVG logo or a template, which enter the page as they are
_LOGO_BOX = (600, 160)
_VARIABLES = {"record", "report", "t", "super", "self"}
_logger = logging.getLogger(__name__)
Loaded = TypeVar("Loaded")


def check_branding(report: ReportSpec, folder: Path) -> None:
    """Raise SpecError if the logo or the template is missing or unusable."""
    if report.logo:
        load_logo(folder / report.logo)
    if report.template:
        load_template(folder / report.template)


def report_spec(record: Record) -> ReportSpec:
    return ReportSpec(**(record.spec or {}).get("report", {}))


def if_usable(load: Callable[[Path], Loaded], name: str | None, folder: Path | None) -> Loaded | None:
    """A logo or template, or None with a warning, since a finished run must get its report."""
    if not name:
        return None
    if folder is None:
        _logger.warning("The report is made without %s, because the spec's folder is not known.", name)
        return None
    try:
        return load(folder / name)
    except SpecError as error:
        _logger.warning("The report is made without %s. %s", name, error)
        return None


def load_logo(path: Path) -> str:
    """The logo as a data URI. A bitmap is drawn anew at the size shown, so only its pixels reach the page."""
    if path.suffix.lower() == ".svg":
        return data_uri("image/svg+xml", _drawing(path))
    return data_uri("image/png", _bitmap(path))


def load_template(path: Path) -> Template:
    """The report with the file's blocks in place of its own. Text outside the blocks is never shown."""
    sandbox = environment()
    try:
        tree = sandbox.parse(_read("template", path, _EMBEDDED_BYTES).decode("utf-8-sig"))
        tree.body = [node for node in tree.body if isinstance(node, nodes.Block | nodes.Macro | nodes.Assign)]
        if mistake := _mistake(tree):
            raise SpecError(f"report.template: {path} {mistake}")
        tree.body.insert(0, nodes.Extends(nodes.Const(BASE), lineno=1))
        tree.set_environment(sandbox)
        return sandbox.from_string(tree)
    except TemplateSyntaxError as error:
        raise SpecError(f"report.template: {path}, line {error.lineno}: {error.message}") from None
    except (UnicodeDecodeError, RecursionError, SyntaxError):
        raise SpecError(f"report.template: {path} is not a Jinja template in UTF-8, or is nested too deep.") from None


def data_uri(media_type: str, content: bytes) -> str:
    return f"data:{media_type};base64,{base64.b64encode(content).decode()}"


def _mistake(tree: nodes.Template) -> str | None:
    known = list(environment().get_template(BASE).blocks)
    blocks = [node.name for node in tree.body if isinstance(node, nodes.Block)]
    if not blocks:
        return f"overrides no block. The blocks are {', '.join(known)}."
    if unknown := [name for name in blocks if name not in known]:
        return (
            f"has the unknown block {unknown[0]!r}.{suggestion(unknown[0], known)} The blocks are {', '.join(known)}."
        )
    if any(tree.find(kind) for kind in (nodes.Include, nodes.Import, nodes.FromImport, nodes.Extends)):
        return "includes or imports another file, which a template may not."
    if private := [node.attr for node in tree.find_all(nodes.Getattr) if node.attr.startswith("_")]:
        return f"reads the private attribute {private[0]!r}, which a template may not."
    defined = {node.name for node in tree.find_all(nodes.Macro)}
    defined |= {node.name for node in tree.find_all(nodes.Name) if node.ctx == "store"}
    if undefined := meta.find_undeclared_variables(tree) - _VARIABLES - defined:
        return f"uses the unknown variable {min(undefined)!r}. It can use record, report and t."
    return None


def _read(key: str, path: Path, most: int) -> bytes:
    try:
        if not path.is_file():
            raise SpecError(f"report.{key}: there is no file {path}.")
        with path.open("rb") as file:
            content = file.read(most + 1)
    except OSError as error:
        raise SpecError(f"report.{key}: {path} cannot be read ({error.strerror}).") from None
    if len(content) > most:
        raise SpecError(f"report.{key}: {path} is larger than {most:,} bytes. Use a smaller file.")
    return content


def _drawing(path: Path) -> bytes:
    """Inside an img element an SVG runs no script and loads nothing."""
    content = _read("logo", path, _EMBEDDED_BYTES)
    try:
        root = ElementTree.fromstring(content)
        drawing = ElementTree.tostring(root) if root.tag == "{http://www.w3.org/2000/svg}svg" else b""
    except (ElementTree.ParseError, LookupError, ValueError, RecursionError):
        drawing = b""
    if not drawing or len(drawing) > 2 * _EMBEDDED_BYTES:  # entities can expand
        raise SpecError(f"report.logo: {path} is not a usable SVG image.")
    return content


def _bitmap(path: Path) -> bytes:
    from PIL import Image, ImageOps  # slow to load, and few specs have a logo

    content = _read("logo", path, _IMAGE_BYTES)
    try:
        with Image.open(io.BytesIO(content), formats=("PNG", "JPEG", "GIF", "WEBP")) as image:
            if image.width * image.height > _IMAGE_PIXELS:
                raise SpecError(f"report.logo: {path} has more than {_IMAGE_PIXELS:,} pixels. Use a smaller image.")
            logo = ImageOps.exif_transpose(image).convert("RGBA")
    except (OSError, ValueError, SyntaxError, Image.DecompressionBombError):
        raise SpecError(f"report.logo: {path} is not a usable PNG, JPEG, GIF, WebP or SVG image.") from None
    logo.thumbnail(_LOGO_BOX)
    logo.info.clear()
    logo.save(buffer := io.BytesIO(), "PNG")
    return buffer.getvalue()
