"""Hold the API's replies against its schema, in which an object may have no field that is not named."""

import re
from functools import cache

import jsonschema_rs
from django.urls import Resolver404, resolve

from annotation_site.api.schema_generator import openapi_schema

JSON = "application/json"


def closed(schema):
    """Return a copy in which no object with named fields allows any other."""
    if isinstance(schema, list):
        return [closed(each) for each in schema]
    if not isinstance(schema, dict):
        return schema
    copy = {key: closed(value) for key, value in schema.items()}
    if copy.get("type") == "object" and "properties" in copy:
        copy["additionalProperties"] = False
    return copy


def check_reply(response):
    path = _schema_path(response.request["PATH_INFO"])
    method = response.request["REQUEST_METHOD"].lower()
    call = openapi_schema()["paths"].get(path, {}).get(method)
    if call is None:  # It is a page, or an address or a method that the API refuses.
        return
    status = "default" if response.status_code >= 400 else str(response.status_code)
    assert status in call["responses"], f"The schema lacks the status {status} of {method} {path}."
    if JSON in call["responses"][status].get("content", {}):
        _validator(path, method, status).validate(response.json())
    elif not response.streaming:
        assert response.content == b"", f"The schema lacks the body of {method} {path}."


def _schema_path(address):
    try:
        route = resolve(address).route
    except Resolver404:
        return None
    return "/" + re.sub(r"<\w+:(\w+)>", r"{\1}", route)


@cache
def _validator(path, method, status):
    reply = openapi_schema()["paths"][path][method]["responses"][status]["content"][JSON]["schema"]
    return jsonschema_rs.Draft202012Validator(
        {**reply, "components": _closed_components()}, validate_formats=True
    )


@cache
def _closed_components():
    return closed(openapi_schema()["components"])
