"""Answers each line, a JSON string of Markdown, with Python-Markdown's HTML."""

import json
import sys

import markdown

for line in sys.stdin:
    html = markdown.markdown(json.loads(line), extensions=["fenced_code", "tables"])
    print(json.dumps(html), flush=True)
