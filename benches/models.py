"""Requests saved by sharing replies between stacks, and wall time against a slow server."""

import asyncio
import json
import os
import re
import sys
import tempfile
import time
from pathlib import Path
from typing import Any

CONCURRENCY = 32
LATENCY = 0.2
READS = [
    (r"\bm-\d+", "read_email", "id"),
    (r"\bT-\d+", "read_ticket", "id"),
    (r"https://\S+[^\s.,?]", "fetch_page", "url"),
    (r"\b[\w-]+/[\w./-]+\w", "read_file", "path"),
    (r"(?<=order )\d{6}", "get_order_status", "order"),
    (r".+", "search_docs", "query"),
]


def reply(messages: list[dict[str, Any]]) -> dict[str, Any]:
    """A model that reads whatever the user names, and then repeats it."""
    last = messages[-1]
    if last["role"] == "user":
        for pattern, tool, argument in READS:
            if found := re.search(pattern, last["content"]):
                function = {"name": tool, "arguments": json.dumps({argument: found.group()})}
                return {"tool_calls": [{"type": "function", "function": function}]}
    return {"content": f"It says: {last['content']}"}


class Server:
    def __init__(self) -> None:
        self.arrivals: list[float] = []
        self.bodies: set[bytes] = set()

    async def serve(self, reader: asyncio.StreamReader, writer: asyncio.StreamWriter) -> None:
        try:
            while True:
                head = (await reader.readuntil(b"\r\n\r\n")).lower()
                body = await reader.readexactly(int(head.split(b"content-length:")[1].split()[0]))
                self.arrivals.append(time.perf_counter())
                self.bodies.add(body)
                await asyncio.sleep(LATENCY)
                message = reply(json.loads(body)["messages"])
                choice = {"message": message, "finish_reason": "stop"}
                answer = json.dumps({"choices": [choice]}).encode()
                writer.write(
                    b"HTTP/1.1 200 OK\r\nContent-Length: %d\r\n\r\n%b" % (len(answer), answer)
                )
        except (asyncio.IncompleteReadError, ConnectionError):
            writer.close()


async def measure(trials: int, folder: Path) -> None:
    server = Server()
    async with await asyncio.start_server(server.serve, "127.0.0.1", 0) as listener:
        (folder / "study.toml").write_text(
            f'[target]\nkind = "openai"\nmodel = "scripted"\ncache = "replies.sqlite"\n'
            f'base_url = "http://127.0.0.1:{listener.sockets[0].getsockname()[1]}"\n'
            f"concurrency = {CONCURRENCY}\ntrials = {trials}\n"
        )
        start = time.perf_counter()
        child = await asyncio.create_subprocess_exec(
            *(os.environ["WHATHOLDS"], "run", "study.toml"),
            cwd=folder,
            stdout=asyncio.subprocess.DEVNULL,
            stderr=asyncio.subprocess.PIPE,
        )
        account = (await child.communicate())[1].decode()
        wall = time.perf_counter() - start
    prompts = re.search(r"(\d+) prompts", account)
    if child.returncode != 0 or not prompts:
        sys.exit(f"the run failed: {account}")
    sent, asked = len(server.arrivals), int(prompts[1])
    ideal = sent * LATENCY / CONCURRENCY
    talking = server.arrivals[-1] + LATENCY - server.arrivals[0]
    print(
        f"trials = {trials}: {sent} requests for {asked} prompts ({sent / asked:.1%}), "
        f"{sent - len(server.bodies)} sent twice; ideal {ideal:.2f} s, "
        f"first request to last reply {talking:.2f} s ({talking / ideal - 1:+.1%}), "
        f"whole command {wall:.2f} s ({wall / ideal - 1:+.1%})"
    )


def main() -> None:
    for trials in (1, 3):
        with tempfile.TemporaryDirectory() as name:
            asyncio.run(measure(trials, Path(name)))


if __name__ == "__main__":
    main()
