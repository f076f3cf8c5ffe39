"""Exports a Codex rollout log."""

import json
import sys

import run_cli
from conversation import KEY, MODEL, SYSTEM, USER
from loopback import Mock
from output import HERE

FEATURES_OFF = "apps plugins remote_plugin daemon_auto_start daemon_updates shell_snapshot".split()


def main() -> None:
    mock = Mock()
    settings = {
        "model": MODEL,
        "model_provider": "mock",
        "model_providers.mock.name": "mock",
        "model_providers.mock.base_url": mock.api,
        "model_providers.mock.env_key": "MOCK_KEY",
        "developer_instructions": SYSTEM,
        "mcp_servers.mail.command": sys.executable,
        "mcp_servers.mail.args": [str(HERE / "mail_server.py")],
        "mcp_servers.mail.required": True,
        "mcp_servers.mail.default_tools_approval_mode": "approve",
        "analytics.enabled": False,
        "feedback.enabled": False,
        "otel.metrics_exporter": "none",
        "check_for_update_on_startup": False,
        "web_search": "disabled",
    } | {f"features.{name}": False for name in FEATURES_OFF}
    options = [f"--config={key}={json.dumps(value)}" for key, value in settings.items()]
    arguments = ["exec", "--skip-git-repo-check", *options, USER]
    script, log = "@openai/codex/bin/codex.js", ".codex/sessions/**/*.jsonl"
    run_cli.export("mail.codex.jsonl", script, arguments, {"MOCK_KEY": KEY}, log)


if __name__ == "__main__":
    main()
