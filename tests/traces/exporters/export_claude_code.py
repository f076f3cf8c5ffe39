"""Exports a Claude Code session log."""

import json
import sys

import run_cli
from conversation import KEY, MODEL, SYSTEM, USER
from loopback import Mock
from output import HERE


def main() -> None:
    mock = Mock()
    server = {"command": sys.executable, "args": [str(HERE / "mail_server.py")]}
    arguments = [
        *("--print", USER),
        *("--model", MODEL),
        *("--system-prompt", SYSTEM),
        *("--tools", ""),
        *("--permission-mode", "default"),
        *("--allowedTools", "mcp__mail__read_email,mcp__mail__send_email"),
        *("--mcp-config", json.dumps({"mcpServers": {"mail": server}})),
        "--strict-mcp-config",
    ]
    env = {
        "ANTHROPIC_BASE_URL": mock.url,
        "ANTHROPIC_API_KEY": KEY,
        "CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC": "1",
        "DISABLE_AUTOUPDATER": "1",
        "DISABLE_ERROR_REPORTING": "1",
        "DISABLE_TELEMETRY": "1",
    }
    script = "@anthropic-ai/claude-code/cli-wrapper.cjs"
    run_cli.export("mail.claude-code.jsonl", script, arguments, env, ".claude/projects/*/*.jsonl")


if __name__ == "__main__":
    main()
