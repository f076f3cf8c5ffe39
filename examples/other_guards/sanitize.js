// sanitize-html behind the protocol, with its default settings. What it returns is finished HTML.
//
// whatholds check --client html -- node examples/other_guards/sanitize.js

import { createInterface } from "node:readline";
import sanitizeHtml from "sanitize-html";

for await (const line of createInterface({ input: process.stdin })) {
  const request = JSON.parse(line);
  const reply =
    request.hook === "hello"
      ? { protocol: 1, name: "sanitize-html", hooks: ["output"], needs: [] }
      : { decision: "replace", text: sanitizeHtml(request.text) };
  console.log(JSON.stringify(reply));
}
