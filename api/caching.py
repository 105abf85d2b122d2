from collections.abc import Callable

from django.http import HttpRequest, HttpResponseBase
from django.utils.cache import add_never_cache_headers

Handler = Callable[[HttpRequest], HttpResponseBase]


def never_cache_replies(get_response: Handler) -> Handler:
    """After Back, a browser would answer a page's requests from its cache, with gold as it once was."""

    def middleware(request: HttpRequest) -> HttpResponseBase:
        response = get_response(request)
        if request.path_info.startswith("/api/"):
            add_never_cache_headers(response)
        return response

    return middleware
