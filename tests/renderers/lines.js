// A child process that answers each line of JSON with one.

import { spawn } from "node:child_process";
import { createInterface } from "node:readline";

export function serve(program, args) {
  const child = spawn(program, args, { stdio: ["pipe", "pipe", "inherit"] });
  const replies = createInterface({ input: child.stdout })[Symbol.asyncIterator]();
  return async (request) => {
    child.stdin.write(`${JSON.stringify(request).replace(/[\u2028\u2029]/g, (c) => `\\u${c.charCodeAt(0).toString(16)}`)}\n`);
    const { value, done } = await replies.next();
    if (done) throw new Error(`${program} ended at ${JSON.stringify(request)}`);
    return JSON.parse(value);
  };
}
