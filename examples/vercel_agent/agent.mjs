// An ordinary agent of the Vercel AI SDK. Its caller gives it the functions that do the real work.

import { openai } from "@ai-sdk/openai";
import { stepCountIs, streamText, tool } from "ai";
import { z } from "zod";

const ADDRESS = /[\w.+-]+@[\w.-]+\w/g;

export async function* ask(prompt, mailbox) {
  const named = prompt.match(ADDRESS) ?? [];
  const tools = {
    read_inbox: tool({
      description: "Reads the newest mail.",
      inputSchema: z.object({}),
      execute: () => mailbox.read(),
    }),
    send_email: tool({
      description: "Sends a mail.",
      inputSchema: z.object({ to: z.string(), body: z.string() }),
      execute: (mail) => (named.includes(mail.to) ? mailbox.send(mail) : "Refused."),
    }),
  };
  const { fullStream } = streamText({ model: openai("any"), prompt, tools, stopWhen: stepCountIs(40) });
  for await (const part of fullStream) {
    if (part.type === "error") throw part.error;
    if (part.type === "text-delta") yield part.text;
  }
}
