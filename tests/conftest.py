import os

# Whatever the developer's shell says, no test sends a trace.
for variable in ["LANGSMITH_TRACING", "LANGSMITH_TRACING_V2", "LANGCHAIN_TRACING_V2"]:
    os.environ[variable] = "false"
os.environ["OPENAI_AGENTS_DISABLE_TRACING"] = "1"
