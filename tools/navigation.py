"""A hook for MkDocs that takes the site's navigation from docs/index.md, so that a page is listed in one place."""

import re
from pathlib import Path
from typing import Any


def on_config(config: Any) -> None:
    _, *sections = Path(config.docs_dir, "index.md").read_text(encoding="utf-8").split("\n## ")
    config.nav = [{"Home": "index.md"}]
    for section in sections:
        links = re.findall(r"\[([^]]+)\]\(([^)#]+\.md)\)", section)
        config.nav.append({section.splitlines()[0]: [{title: page} for title, page in links]})
