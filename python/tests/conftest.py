import os

import office_tools
import pytest
from scripted_model import ScriptedModel


@pytest.fixture(scope="session")
def served_model():
    model = ScriptedModel()
    os.environ.update(
        OPENAI_BASE_URL=model.url,
        OPENAI_API_KEY="made-up",
        OPENAI_AGENTS_DISABLE_TRACING="1",
        LANGSMITH_TRACING="false",
        OTEL_SDK_DISABLED="true",
        PYDANTIC_AI_NO_VERSION_CHECK="1",
    )
    return model


@pytest.fixture
def model(served_model):
    office_tools.ran.clear()
    return served_model
