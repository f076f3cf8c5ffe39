#!/bin/sh
# Usage: make.sh ENVIRONMENTS [GROUP...]
# Writes the exports again, using the environments that ../README.md says how to install.
set -eu
environments=$(cd "$1" && pwd)
shift
cd "$(dirname "$0")"
home=$(mktemp -d)
trap 'rm -rf "$home"' EXIT

# An empty environment and home keep real keys, endpoints and settings from the libraries.
run() {
    python=$environments/$1/bin/python
    script=export_$2.py
    shift 2
    echo "$script $*"
    env -i PATH="$PATH" HOME="$home" LANG=C.UTF-8 DO_NOT_TRACK=1 \
        NODE_PROJECT="$environments/node" "$python" "$script" "$@"
}

[ $# -gt 0 ] || set -- otel openllmetry openinference agents langsmith langfuse gemini inspect \
    pydantic-ai vercel claude-code codex
for group; do
    case $group in
    otel)
        for mode in spans events message-events; do run otel otel_openai mail $mode; done
        for mode in spans message-events; do run otel otel_openai nocontent $mode; done
        ;;
    openllmetry)
        for variant in mail nocontent; do
            run indexed openllmetry $variant openllmetry-indexed
            run inspect openllmetry $variant openllmetry
        done
        ;;
    openinference)
        for library in openai langchain agents; do
            for variant in mail nocontent; do run main openinference $variant $library; done
        done
        for library in langchain agents; do run main openinference delegated $library; done
        ;;
    agents)
        for variant in mail delegated nocontent; do
            for api in responses chat; do run main agents $variant $api; done
        done
        ;;
    langsmith | langfuse) for variant in mail delegated; do run main "$group" $variant; done ;;
    gemini) run main gemini ;;
    inspect) run inspect inspect ;;
    pydantic-ai) for variant in mail delegated nocontent; do run main pydantic_ai $variant; done ;;
    vercel) run main vercel ;;
    claude-code) run main claude_code ;;
    codex) run main codex ;;
    *) echo "no such group: $group" >&2 && exit 2 ;;
    esac
done
