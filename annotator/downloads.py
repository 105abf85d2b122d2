from django.http import HttpResponse
from django.utils.http import content_disposition_header


def download(name: str, data: bytes) -> HttpResponse:
    """A file that the browser saves and never shows, so that nothing in it can run on this site."""
    headers = {"Content-Disposition": content_disposition_header(True, name), "Cache-Control": "no-store"}
    response = HttpResponse(data, content_type="application/octet-stream", headers=headers)
    # Browsers have no event for a download, so the page that waits for one watches for this.
    response.set_cookie("downloaded", "1", max_age=10, samesite="Strict")
    return response
