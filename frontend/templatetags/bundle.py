"""Links a page to an entry of the bundle that Vite built."""

import json
from functools import cache
from pathlib import Path
from typing import Any

from django import template
from django.conf import settings
from django.templatetags.static import static
from django.utils.html import format_html, format_html_join
from django.utils.safestring import SafeString

register = template.Library()
_MANIFEST = Path(__file__).parent.parent / "static" / "bundle" / "manifest.json"


@cache
def _manifest() -> dict[str, Any]:
    return dict(json.loads(_MANIFEST.read_bytes()))


@register.simple_tag
def bundle(entry: str) -> SafeString:
    """The styles and scripts of `src/<entry>/main.ts`."""
    if settings.DEBUG:
        _manifest.cache_clear()
    chunks = _manifest()
    main = next(chunk for chunk in chunks.values() if chunk.get("isEntry") and chunk["name"] == entry)
    imported = [chunks[name] for name in main.get("imports", [])]
    styles = [[static(f"bundle/{file}")] for chunk in (*imported, main) for file in chunk.get("css", [])]
    preloads = [[static(f"bundle/{chunk['file']}")] for chunk in imported]
    return format_html(
        '{}{}<script type="module" src="{}"></script>',
        format_html_join("", '<link rel="stylesheet" href="{}">', styles),
        format_html_join("", '<link rel="modulepreload" href="{}">', preloads),
        static(f"bundle/{main['file']}"),
    )
