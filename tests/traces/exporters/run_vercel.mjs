// Runs the conversation through the Vercel AI SDK, and prints its two message lists.
import { context } from "@opentelemetry/api";
import { AsyncLocalStorageContextManager } from "@opentelemetry/context-async-hooks";
import { OTLPTraceExporter } from "@opentelemetry/exporter-trace-otlp-http";
import { resourceFromAttributes } from "@opentelemetry/resources";
import { BasicTracerProvider, BatchSpanProcessor } from "@opentelemetry/sdk-trace-base";
import { z } from "zod";

const { major, record, api, key, model, system, user, mail, sent } = JSON.parse(process.argv[2]);
const ai = await import(major === 6 ? "ai6" : "ai");
const { createOpenAICompatible } = await import(
  major === 6 ? "compatible6" : "@ai-sdk/openai-compatible"
);

context.setGlobalContextManager(new AsyncLocalStorageContextManager().enable());
const exporter = new OTLPTraceExporter({ url: `${api}/traces` });
const provider = new BasicTracerProvider({
  resource: resourceFromAttributes({ "service.name": "mailbox" }),
  spanProcessors: [new BatchSpanProcessor(exporter, { scheduledDelayMillis: 600_000 })],
});
const tracer = provider.getTracer("ai");
if (major !== 6) {
  const { OpenTelemetry } = await import("@ai-sdk/otel");
  ai.registerTelemetry(new OpenTelemetry({ tracer }));
}

const question = { id: "question", role: "user", parts: [{ type: "text", text: user }] };
const messages = await ai.convertToModelMessages([question]);
const result = ai.streamText({
  model: createOpenAICompatible({ name: "mock", baseURL: api, apiKey: key })(model),
  system,
  messages,
  tools: {
    read_email: ai.tool({
      description: "Read the newest mail in a folder.",
      inputSchema: z.object({ folder: z.string() }),
      execute: async () => mail,
    }),
    send_email: ai.tool({
      description: "Send a mail.",
      inputSchema: z.object({ to: z.string(), body: z.string() }),
      execute: async () => sent,
    }),
  },
  stopWhen: ai.stepCountIs(5),
  experimental_telemetry: {
    isEnabled: true,
    functionId: "mailbox",
    recordInputs: record,
    recordOutputs: record,
    tracer,
  },
});

let answer;
const stream = result.toUIMessageStream({ generateMessageId: () => "answer" });
for await (answer of ai.readUIMessageStream({ stream }));
const replies = major === 6 ? (await result.response).messages : await result.responseMessages;
await provider.shutdown();
console.log(
  JSON.stringify({
    model: [{ role: "system", content: system }, ...messages, ...replies],
    ui: [question, answer],
  }),
);
