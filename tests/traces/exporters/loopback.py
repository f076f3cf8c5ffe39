"""A loopback server that plays the scripted model and keeps whatever is posted to it."""

import gzip
import json
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from threading import Thread
from typing import Any, NamedTuple

import replies


class Post(NamedTuple):
    path: str
    body: bytes


class Handler(BaseHTTPRequestHandler):
    server: "Mock"

    def do_GET(self) -> None:
        self.reply("{}")

    def do_POST(self) -> None:
        path, body = self.path.partition("?")[0], self.read_body()
        self.server.posts.append(Post(path, body))
        if path.endswith("/chat/completions"):
            request = json.loads(body)
            if request.get("stream"):
                chunk = json.dumps(replies.chat_chunk(request))
                self.reply(f"data: {chunk}\n\ndata: [DONE]\n\n", "text/event-stream")
            else:
                self.reply(json.dumps(replies.chat(request)))
        elif path.endswith(":generateContent"):
            self.reply(json.dumps(replies.gemini(json.loads(body))))
        elif path.endswith("/messages"):
            self.stream(replies.anthropic_stream(json.loads(body)))
        elif path.endswith("/responses"):
            request = json.loads(body)
            if request.get("stream"):
                self.stream(replies.responses_stream(request))
            else:
                self.reply(json.dumps(replies.responses(request)))
        elif self.headers["Content-Type"] == "application/x-protobuf":
            self.reply("", "application/x-protobuf")
        else:
            self.reply("{}")

    def read_body(self) -> bytes:
        body = self.rfile.read(int(self.headers.get("Content-Length", 0)))
        if self.headers["Transfer-Encoding"] == "chunked":
            while size := int(self.rfile.readline(), 16):
                body += self.rfile.read(size + 2)[:-2]
            self.rfile.readline()
        return gzip.decompress(body) if self.headers["Content-Encoding"] == "gzip" else body

    def stream(self, events: list[replies.Json]) -> None:
        text = "".join(f"event: {e['type']}\ndata: {json.dumps(e)}\n\n" for e in events)
        self.reply(text, "text/event-stream")

    def reply(self, text: str, content_type: str = "application/json") -> None:
        body = text.encode()
        self.send_response(200)
        self.send_header("Content-Type", content_type)
        self.send_header("Content-Length", str(len(body)))
        self.end_headers()
        self.wfile.write(body)

    def log_message(self, format: str, *args: Any) -> None:
        pass


class Mock(ThreadingHTTPServer):
    """Serves on a free port until the process ends."""

    def __init__(self) -> None:
        super().__init__(("127.0.0.1", 0), Handler)
        self.posts: list[Post] = []
        self.url = f"http://127.0.0.1:{self.server_port}"
        self.api = f"{self.url}/v1"
        Thread(target=self.serve_forever, daemon=True).start()

    def bodies(self, path_end: str) -> list[bytes]:
        return [post.body for post in self.posts if post.path.endswith(path_end)]
