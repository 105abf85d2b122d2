from django.urls import include, path

urlpatterns = [
    path("", include(f"api.{area}"))
    for area in ("projects", "files", "layers", "consensus", "insights", "schema")
]
