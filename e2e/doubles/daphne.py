#!/usr/bin/env python3
"""A double of AWX's websocket server. It has the routes, which know no path prefix, and nothing else."""

from http import HTTPStatus
from http.server import BaseHTTPRequestHandler, HTTPServer

ROUTES = ("/websocket/", "/api/websocket/", "/websocket/relay/")


class Handler(BaseHTTPRequestHandler):
    def do_GET(self) -> None:
        self.send_response(HTTPStatus.OK if self.path in ROUTES else HTTPStatus.INTERNAL_SERVER_ERROR)
        self.end_headers()


HTTPServer(("127.0.0.1", 8051), Handler).serve_forever()
