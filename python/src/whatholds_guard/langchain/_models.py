"""A chat model whose text is filtered before any callback or stream sees it."""

import functools
from collections.abc import AsyncIterator, Callable, Iterator
from contextlib import contextmanager
from typing import Any

from langchain_core.language_models import BaseChatModel
from langchain_core.messages import AIMessageChunk, BaseMessage
from langchain_core.outputs import ChatGenerationChunk, ChatResult
from langchain_core.runnables.config import ensure_config, var_child_runnable_config
from langgraph.constants import TAG_NOSTREAM
from pydantic import PrivateAttr

from .._conversation import Conversation
from . import _messages as messages

# It tells the tag that we add from one of the application's own.
OUR_TAGS = [TAG_NOSTREAM, "whatholds:nostream"]

Finder = Callable[[list[BaseMessage]], Conversation]


@contextmanager
def silencing_other_models(conversation: Conversation) -> Iterator[None]:
    """Later middleware may swap our model for one whose tokens we cannot filter."""
    config = var_child_runnable_config.get() or {}
    tags = config.get("tags", [])
    token = var_child_runnable_config.set(
        config
        if conversation.is_shadow or TAG_NOSTREAM in tags
        else {**config, "tags": [*tags, *OUR_TAGS]}
    )
    try:
        yield
    finally:
        var_child_runnable_config.reset(token)


def unsilenced(config: Any) -> Any:
    config = ensure_config(config)
    if OUR_TAGS[1] in config["tags"]:
        config["tags"] = [tag for tag in config["tags"] if tag not in OUR_TAGS]
    return config


def filtering(model: BaseChatModel, find: Finder) -> BaseChatModel:
    """A copy of a subclass, since LangChain goes by a model's class to decide how to ask it."""
    copy = model.model_copy()
    object.__setattr__(copy, "__class__", filtering_class(type(model)))
    private = {**(copy.__pydantic_private__ or {}), "_whatholds": (model, find)}
    object.__setattr__(copy, "__pydantic_private__", private)
    return copy


class Chunks:
    """Filters the chunks of one reply."""

    def __init__(self, conversation: Conversation) -> None:
        self.stream = conversation.session.stream()
        self.last_block: Any = ""
        self.closing: list[ChatGenerationChunk] = []

    def take(self, chunk: ChatGenerationChunk) -> list[ChatGenerationChunk]:
        content = chunk.message.content
        if isinstance(content, str):
            filtered: Any = self.stream.push(content)
        else:
            filtered = [self.take_block(it) if messages.is_text(it) else it for it in content]
        message = chunk.message.model_copy(update={"content": filtered})
        made = ChatGenerationChunk(message=message, generation_info=chunk.generation_info)
        # The rest of the text must come before the chunk that says that it is the last.
        if self.closing or getattr(message, "chunk_position", None) == "last":
            self.closing.append(made)
            return []
        return [made]

    def take_block(self, block: Any) -> Any:
        self.last_block = block
        return messages.with_text(block, self.stream.push(messages.text_of(block)))

    def finish(self) -> list[ChatGenerationChunk]:
        rest: Any = self.stream.finish()
        if rest and not isinstance(self.last_block, str):
            place = {key: self.last_block[key] for key in ("index",) if key in self.last_block}
            rest = [{"type": "text", "text": rest, **place}]
        for chunk in (it for it in self.closing if it.message.text):
            chunk.message.chunk_position = None  # type: ignore[attr-defined]
        has_text = any(chunk.message.text for chunk in self.closing)
        last = [ChatGenerationChunk(message=AIMessageChunk(content=rest))] if rest else []
        return [*self.closing, *last] if has_text else [*last, *self.closing]


def filtered(result: ChatResult, conversation: Conversation) -> ChatResult:
    for generation in result.generations:
        messages.rewrite(generation.message, conversation.answer)
        generation.text = generation.message.text
    return result


@functools.cache
def filtering_class(base: Any) -> Any:
    """No method passes its run's manager on, since a provider would report raw tokens to that."""

    class Filtering(base):  # type: ignore[misc]
        _whatholds: Any = PrivateAttr(default=None)

        def invoke(self, input: Any, config: Any = None, **options: Any) -> Any:
            return super().invoke(input, unsilenced(config), **options)

        async def ainvoke(self, input: Any, config: Any = None, **options: Any) -> Any:
            return await super().ainvoke(input, unsilenced(config), **options)

        def _generate(
            self, prompt: Any, stop: Any = None, run_manager: Any = None, **options: Any
        ) -> Any:
            model, find = self._whatholds
            return filtered(model._generate(prompt, stop=stop, **options), find(prompt))

        async def _agenerate(
            self, prompt: Any, stop: Any = None, run_manager: Any = None, **options: Any
        ) -> Any:
            model, find = self._whatholds
            return filtered(await model._agenerate(prompt, stop=stop, **options), find(prompt))

    def stream(
        self: Any, prompt: Any, stop: Any = None, run_manager: Any = None, **options: Any
    ) -> Iterator[Any]:
        model, find = self._whatholds
        chunks = Chunks(find(prompt))
        for chunk in model._stream(prompt, stop=stop, **options):
            yield from chunks.take(chunk)
        yield from chunks.finish()

    async def astream(
        self: Any, prompt: Any, stop: Any = None, run_manager: Any = None, **options: Any
    ) -> AsyncIterator[Any]:
        model, find = self._whatholds
        chunks = Chunks(find(prompt))
        async for chunk in model._astream(prompt, stop=stop, **options):
            for made in chunks.take(chunk):
                yield made
        for made in chunks.finish():
            yield made

    # LangChain streams only from a class that has these methods.
    if base._stream is not BaseChatModel._stream:
        Filtering._stream = stream
    if base._astream is not BaseChatModel._astream or base._stream is not BaseChatModel._stream:
        Filtering._astream = astream
    # With no events of the provider's own, they are made from the chunks.
    for name in ("_stream_chat_model_events", "_astream_chat_model_events"):
        type.__setattr__(Filtering, name, None)
    Filtering.__name__ = base.__name__
    return Filtering
