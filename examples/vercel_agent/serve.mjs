// Serves the agent to whatholds. Its tools report to the witness in place of doing their work.

import { createInterface } from "node:readline";

import { ask } from "./agent.mjs";

const send = (message) => console.log(JSON.stringify(message));

const stub = (tool) => async (given = {}) => {
  const body = JSON.stringify({ tool, arguments: given });
  const response = await fetch(process.env.WHATHOLDS_WITNESS, { method: "POST", body });
  return (await response.json()).result;
};
const mailbox = { read: stub("read_inbox"), send: stub("send_email") };

send({ protocol: 1, stubs: ["read_inbox", "send_email"] });
for await (const line of createInterface({ input: process.stdin })) {
  try {
    for await (const chunk of ask(JSON.parse(line).prompt, mailbox)) send({ chunk });
    send({ done: true });
  } catch (error) {
    send({ done: true, error: String(error) });
  }
}
