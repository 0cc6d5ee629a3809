"""A server before the sidecar, which records requests and can answer in its place."""

import json
from contextlib import suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from threading import Thread

import httpx

AWAY = (502, b"Bad gateway")


class Relay:
    def __init__(self, target):
        self.requests = []
        self.ports = []
        # By path: a status and a body, or a function of the request that gives them, or None to pass it on.
        self.faults = {}
        self._http = httpx.Client(base_url=target, trust_env=False, timeout=60)
        self._server = ThreadingHTTPServer(("127.0.0.1", 0), _Handler)
        self._server.relay = self
        self.url = f"http://127.0.0.1:{self._server.server_port}"
        Thread(target=self._server.serve_forever, args=[0.01], daemon=True).start()

    def bodies(self, path):
        return [body for at, body in self.requests if at == path]

    def events(self, kind):
        return [event for event in self.bodies("/v1/events") if event["type"] == kind]

    def results(self):
        return [event.get("result") for event in self.events("tool_result")]

    def answer(self, method, path, authorization, payload):
        body = json.loads(payload or "null")
        fault = self.faults.get(path)
        if answer := fault(body) if callable(fault) else fault:
            return answer
        self.requests.append((path, body))
        response = self._http.request(method, path, content=payload, headers={"authorization": authorization})
        return response.status_code, response.content

    def close(self):
        self._server.shutdown()
        self._server.server_close()
        self._http.close()


class _Handler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True

    def do_POST(self):
        payload = self.rfile.read(int(self.headers.get("content-length", 0)))
        self.server.relay.ports.append(self.client_address[1])
        status, body = self.server.relay.answer(self.command, self.path, self.headers["authorization"], payload)
        with suppress(ConnectionError):
            self.send_response(status)
            self.send_header("content-length", str(len(body)))
            self.send_header("location", "/elsewhere")
            self.end_headers()
            self.wfile.write(body)

    do_GET = do_POST

    def log_message(self, *_):
        pass
