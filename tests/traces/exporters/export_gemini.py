"""Exports a google-genai chat's history, and the last request body that it sent."""

import json

from conversation import KEY, MODEL, SYSTEM, USER, read_email, send_email
from google.genai import Client, types
from loopback import Mock
from output import write


def main() -> None:
    mock = Mock()
    client = Client(vertexai=False, api_key=KEY, http_options=types.HttpOptions(base_url=mock.url))
    config = types.GenerateContentConfig(system_instruction=SYSTEM, tools=[read_email, send_email])
    chat = client.chats.create(model=MODEL, config=config)
    chat.send_message(USER)
    contents = [content.model_dump(mode="json") for content in chat.get_history()]
    system = config.model_dump(mode="json", include={"system_instruction"})
    write("mail.gemini.json", system | {"contents": contents})
    write("mail.gemini-rest.json", json.loads(mock.bodies(":generateContent")[-1]))


if __name__ == "__main__":
    main()
