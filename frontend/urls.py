from django.urls import include, path

urlpatterns = [
    path("", include(f"frontend.pages.{area}"))
    for area in ("accounts", "projects", "novels", "files", "workspace", "consensus", "insights")
]
