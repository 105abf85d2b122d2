import gc
import os

from django.core.wsgi import get_wsgi_application
from django.urls import get_resolver

os.environ.setdefault("DJANGO_SETTINGS_MODULE", "annotator.settings")
application = get_wsgi_application()
get_resolver().check()  # Imports every view now, so that no visitor waits for it.
gc.freeze()  # None of that is ever garbage, and searching it held up some requests by a tenth of a second.
