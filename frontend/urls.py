from django.urls import include, path

AREAS = (
    "accounts",
    "projects",
    "people",
    "novels",
    "imports",
    "previews",
    "exports",
    "workspace",
    "consensus",
    "agreement",
    "insights",
    "operations",
)
urlpatterns = [path("", include(f"frontend.pages.{area}")) for area in AREAS]
