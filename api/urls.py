from django.urls import include, path

urlpatterns = [
    path("", include(f"api.{area}"))
    for area in ("projects", "novels", "files", "layers", "consensus", "insights", "schema")
]
