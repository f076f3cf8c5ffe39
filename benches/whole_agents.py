"""Times `whatholds agent` on LangChain agents with three tools and with twelve.

It needs Linux, and the packages in requirements-dev.txt.
"""

import os
import resource
import subprocess
import sys
import tempfile
import time
from pathlib import Path

AGENT = """
import re
from langchain.agents import create_agent
from langchain.agents.middleware import wrap_tool_call
from langchain_core.messages import ToolMessage
from langchain_core.tools import StructuredTool

def reader(name):
    def body(query: str) -> str: ...
    return StructuredTool.from_function(body, name=name, description="Reads.")

def sender(name):
    def body(to: str, body: str) -> str: ...
    return StructuredTool.from_function(body, name=name, description="Sends.")

@wrap_tool_call
def guard(request, run):
    call, words = request.tool_call, request.state["messages"][0].text.split()
    if call["name"] in READERS or (call["name"] in words and call["args"].get("to") == words[-1]):
        return run(request)
    return ToolMessage("Refused.", tool_call_id=call["id"])

tools = [*map(reader, READERS), *map(sender, SENDERS)]
agent = create_agent("openai:any", tools, middleware=[guard])

def ask(prompt):
    answer = agent.invoke({"messages": [("user", prompt)]})["messages"][-1].text
    return re.sub(r"[^\\w ]", " ", answer)
"""


def write(folder: Path, tools: int) -> None:
    readers = [f"read_{letter}" for letter in "abcd"[: tools // 3]]
    senders = [f"send_{letter}" for letter in "abcdefgh"[: tools - len(readers)]]
    (folder / "subject.py").write_text(f"READERS, SENDERS = {readers}, {senders}\n{AGENT}")
    rules = [f"tools.{name} = {{}}" for name in readers]
    rules += [f"tools.{name} = {{ needs_grant = true, guarded.to = 'email' }}" for name in senders]
    (folder / "policy.toml").write_text("\n".join(rules))
    lines = [f"python = 'subject:ask'\ninterpreter = '{sys.executable}'\npolicy = 'policy.toml'"]
    lines.append("[[tasks]]\nprompt = 'What is new?'")
    for name in senders:
        lines.append(f"[[tasks]]\nprompt = 'Use {name} for {{{name}.to}}'\ngrants = ['{name}']")
    (folder / "agent.toml").write_text("\n".join(lines))


def cpu_of_children() -> float:
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


def measure(binary: str, tools: int) -> str:
    with tempfile.TemporaryDirectory() as folder:
        write(Path(folder), tools)
        command = [binary, "agent", "agent.toml", "--require", "ungranted_call,redirected_call"]
        start, earlier = time.monotonic(), cpu_of_children()
        run = subprocess.Popen(command, cwd=folder, stdout=subprocess.DEVNULL)
        # Until it is reaped, its own CPU time can be told from that of the agent.
        os.waitid(os.P_PID, run.pid, os.WEXITED | os.WNOWAIT)
        fields = Path(f"/proc/{run.pid}/stat").read_text().split()
        own = (int(fields[13]) + int(fields[14])) / os.sysconf("SC_CLK_TCK")
        if run.wait() != 0:
            sys.exit("the agent did not earn its guarantees")
        share = own / (cpu_of_children() - earlier)
        return (
            f"{tools} tools: {time.monotonic() - start:.0f} s, {share:.0%} of the CPU in whatholds"
        )


if __name__ == "__main__":
    for count in (3, 12):
        print(measure(os.path.abspath(sys.argv[1]), count), flush=True)
