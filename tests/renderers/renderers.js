// Each renderer turns an answer into HTML. None has a sanitiser behind it.

import { fileURLToPath } from "node:url";
import MarkdownIt from "markdown-it";
import { marked } from "marked";
import { micromark } from "micromark";
import { gfm, gfmHtml } from "micromark-extension-gfm";
import showdown from "showdown";
import { serve } from "./lines.js";

function markdownIt(options) {
  const parser = new MarkdownIt(options);
  // Links with no scheme, and user names in links, are options that a client may turn on.
  parser.linkify.set({ fuzzyLink: true, urlAuth: options.html }).tlds("example", true);
  return (text) => parser.render(text);
}

export const linkifier = new MarkdownIt().linkify.set({ fuzzyLink: true }).tlds("example", true);

const unsafe = { allowDangerousHtml: true, allowDangerousProtocol: true };
const github = { ...unsafe, extensions: [gfm()], htmlExtensions: [gfmHtml()] };

/** The renderers for which the filter vouches. */
export const COMMONMARK = {
  marked: (text) => marked.parse(text),
  "markdown-it": markdownIt({ html: true }),
  "markdown-it-linkify": markdownIt({ html: true, linkify: true }),
  "markdown-it-linkify-no-html": markdownIt({ html: false, linkify: true }),
  micromark: (text) => micromark(text, unsafe),
  "micromark-gfm": (text) => micromark(text, github),
};

let python;

/** Those that run only when they are named. */
export const OTHERS = {
  html: (text) => text,
  showdown: (text) => new showdown.Converter({ tables: true }).makeHtml(text),
  "python-markdown": (text) => (python ??= serve("python", [fileURLToPath(new URL("python_markdown.py", import.meta.url))]))(text),
};
