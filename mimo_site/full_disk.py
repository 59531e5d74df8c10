"""Answering a request that the disk had no room for."""

from http import HTTPStatus

from django.http import HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import render
from django.utils.deprecation import MiddlewareMixin
from django.utils.log import log_response

from apps.jobs.outages import DiskFull, is_disk_full

STATUS = HTTPStatus.INSUFFICIENT_STORAGE


class FullDiskMiddleware(MiddlewareMixin):
    def process_exception(self, request: HttpRequest, error: Exception) -> HttpResponse | None:
        if not is_disk_full(error):
            return None
        message = str(DiskFull())
        response = (
            render(request, "507.html", {"message": message}, status=STATUS)
            if "text/html" in request.headers.get("Accept", "")
            else JsonResponse({"error": message, "code": DiskFull.code}, status=STATUS)
        )
        log_response("The disk is full: %s", request.path, response=response, request=request)
        return response
