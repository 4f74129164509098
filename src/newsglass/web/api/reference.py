"""The OpenAPI schema, with what all routes have in common, and the page that shows it."""

from collections.abc import Iterator
from typing import Any

from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from ninja import NinjaAPI
from ninja.openapi.docs import DocsBase
from ninja.openapi.schema import OpenAPISchema
from ninja.operation import Operation

from newsglass.store.accounts.roles import Permission
from newsglass.web.api.errors import MEANINGS

FILE = {
    "responses": {
        200: {"description": "A file.", "content": {"*/*": {"schema": {"type": "string", "format": "binary"}}}}
    }
}
_CORPUS = {
    "in": "query",
    "name": "corpus",
    "description": "By default, the corpus that the server was started on.",
    "schema": {"type": "string"},
}
_PROBLEM = {"type": "object", "required": ["detail"], "properties": {"detail": {"type": "string"}}}
_REFUSAL = {"application/json": {"schema": {"$ref": "#/components/schemas/Problem"}}}


class DescribedAPI(NinjaAPI):
    def operations(self) -> Iterator[Operation]:
        for router in self._get_bound_routers():
            for view in router.path_operations.values():
                yield from view.operations

    def get_openapi_operation_id(self, operation: Operation) -> str:
        return operation.view_func.__name__

    def get_openapi_schema(self, **options: Any) -> OpenAPISchema:
        schema = super().get_openapi_schema(**options)
        schema["components"]["schemas"]["Problem"] = _PROBLEM
        tokens: dict[str, Any] = {
            self.get_openapi_operation_id(one): one.auth_callbacks[0] for one in self.operations()
        }
        for path in schema["paths"].values():
            for described in path.values():
                needed = tokens[described["operationId"]].permission
                role, also = needed.least_role, ", or any user who may rate it" if needed == Permission.RATE else ""
                described["description"] = f"{described.get('description', '')}\n\nRole: {role.group}{also}.".strip()
                described["x-role"] = role.value
                described["parameters"].append(_CORPUS)
                described["responses"] |= {
                    status: {"description": meaning, "content": _REFUSAL} for status, meaning in MEANINGS.items()
                }
        return schema


class Reference(DocsBase):
    """Swagger UI, from the files that django-ninja ships."""

    def render_page(self, request: HttpRequest, api: NinjaAPI, **_: Any) -> HttpResponse:
        return render(request, "api.html")
