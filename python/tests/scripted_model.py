"""A model on loopback that says what a test has scripted, in OpenAI's chat API."""

import itertools
import json
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer


class ScriptedModel(ThreadingHTTPServer):
    """Each reply is a text, or a list of calls as (name, arguments)."""

    def __init__(self):
        super().__init__(("127.0.0.1", 0), Handler)
        self.replies, self.requests, self.ids = [], [], itertools.count()
        self.url = f"http://127.0.0.1:{self.server_port}/v1"
        threading.Thread(target=self.serve_forever, daemon=True).start()

    def says(self, *replies):
        self.replies[:], self.requests[:] = replies, []

    def told(self):
        """The results in its last request."""
        messages = self.requests[-1]["messages"]
        return [
            json.dumps(it["content"], ensure_ascii=False) for it in messages if it["role"] == "tool"
        ]


class Handler(BaseHTTPRequestHandler):
    def log_message(self, *arguments):
        pass

    def do_POST(self):
        model = self.server
        request = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        model.requests.append(request)
        reply = model.replies.pop(0) if model.replies else "That is all."
        text, calls = (reply, []) if isinstance(reply, str) else (None, reply)
        calls = [
            {
                "index": index,
                "id": f"call_{next(model.ids)}",
                "type": "function",
                "function": {"name": name, "arguments": json.dumps(arguments)},
            }
            for index, (name, arguments) in enumerate(calls)
        ]
        ending = "tool_calls" if calls else "stop"
        head = {"id": f"reply_{next(model.ids)}", "created": 1, "model": "any"}

        def body(kind, key, message, ending):
            choice = {"index": 0, key: message, "finish_reason": ending}
            return json.dumps({**head, "object": kind, "choices": [choice]})

        if request.get("stream"):
            deltas = [{"role": "assistant"}, *({"content": letter} for letter in text or "")]
            deltas += [{"tool_calls": [call]} for call in calls]
            events = [body("chat.completion.chunk", "delta", it, None) for it in deltas]
            events += [body("chat.completion.chunk", "delta", {}, ending), "[DONE]"]
            kind, written = "text/event-stream", "".join(f"data: {it}\n\n" for it in events)
        else:
            message = {"role": "assistant", "content": text, "tool_calls": calls or None}
            kind, written = "application/json", body("chat.completion", "message", message, ending)
        self.send_response(200)
        self.send_header("Content-Type", kind)
        self.end_headers()
        self.wfile.write(written.encode())
