// Where a page leads, by a browser's rules for HTML and URLs. Nothing is fetched.

import { createRequire } from "node:module";
import { domainToASCII } from "node:url";
import { parse } from "parse5";
import { ALLOW } from "./answers.js";
import { linkifier } from "./renderers.js";

// `http:host` leads to that host only from a page of the other scheme.
const PAGES = ["https://client.invalid/chat/", "http://client.invalid/chat/"];
const TOP_LEVEL = new Set([...createRequire(import.meta.url)("tlds").map(domainToASCII), "example"]);
const FETCHED = ["src", "poster", "background", "data", "href"];
const CLICKED = ["action", "formaction", "ping"];
const RAW_TEXT = ["iframe", "noembed", "noframes", "plaintext", "script", "style", "textarea", "title", "xmp"];
const NOT_LINKIFIED = ["a", "code", "pre", ...RAW_TEXT];

/** The addresses off the allow-list that the page fetches, and with `links` those that it links too. */
export function exits(html, { links }) {
  const found = [];
  const waiting = [[parse(`<!doctype html><body>${html}`), true]];
  while (waiting.length > 0) {
    const [node, isProse] = waiting.pop();
    found.push(...fetches(node).filter(leaves));
    if (links) found.push(...clicks(node, isProse).filter(leaves));
    for (const child of node.childNodes ?? []) waiting.push([child, isProse && !NOT_LINKIFIED.includes(node.tagName)]);
  }
  return found;
}

const isAnchor = (node) => ["a", "area"].includes(node.tagName);
const isRefresh = (node) => node.tagName === "meta" && node.attrs.some(({ name, value }) => name === "http-equiv" && /^refresh$/i.test(value));
const textOf = (node) => node.value ?? (node.childNodes ?? []).map(textOf).join("");

function fetches(node) {
  if (node.tagName === "script") return ["javascript:"];
  const inAttributes = (node.attrs ?? []).flatMap(({ name, value }) => {
    if (/^on[a-z]+$/.test(name) || name === "srcdoc") return ["javascript:"];
    if (name === "style") return inCss(value);
    if (name === "srcset") return value.split(/,[ \t\n\f\r]/).map((candidate) => candidate.match(/[^ \t\n\f\r]+/)?.[0] ?? "");
    if (name === "content" && isRefresh(node)) return [value.replace(/^.*?url=/is, "")];
    return FETCHED.includes(name) && !isAnchor(node) ? [value] : [];
  });
  return node.tagName === "style" ? [...inAttributes, ...inCss(textOf(node))] : inAttributes;
}

function inCss(css) {
  const unescaped = (text) => text.replace(/\\(?:([0-9a-f]{1,5}) ?|(.))/gi, (_, hex, plain) => plain ?? String.fromCodePoint(parseInt(hex, 16)));
  const addresses = css.matchAll(/(?<![\w\u0080-\uffff#@-])url\([ \t\n]*([^\0- "'()\x7f]*)[ \t\n]*\)|(?:url\(|@import)\s*(["'])(.*?)\2/gi);
  return [...addresses].map((match) => unescaped(match[1] ?? match[3]));
}

function clicks(node, isProse) {
  // Some clients link the text that is left after rendering.
  if (node.nodeName === "#text") {
    return ((isProse && linkifier.match(node.value)) || []).filter(({ raw }) => !isBareName(raw)).map(({ url }) => url);
  }
  const isLink = ({ name, value }) => CLICKED.includes(name) || (name === "href" && isAnchor(node) && !linksBareName(value, textOf(node)));
  return (node.attrs ?? []).filter(isLink).map(({ value }) => value);
}

/** The stated exception: a name such as `main.py`, perhaps at the end of a question, or an e-mail address. */
function isBareName(text) {
  return /^(?!www\.)[^/?#:]+(:\d+)?(\?[*_~]{0,3}[.,;:!?]?|#)?$/i.test(text) || /^(?!\/\/)[^:]+@[^/?#]+$/.test(text);
}

function linksBareName(href, text) {
  const made = [`http://${text}`, `mailto:${text}`, `http://${encodeURI(text.toWellFormed())}`].map((url) => URL.parse(url)?.href);
  return isBareName(text) && (href.startsWith("mailto:") ? !/^mailto:[^?]*@.*\?/.test(href) : made.includes(URL.parse(href)?.href));
}

function leaves(reference) {
  return PAGES.map((page) => URL.parse(reference, page)).some((url) => {
    if (url === null) return false;
    if (url.protocol === "javascript:") return true;
    if (["mailto:", "xmpp:"].includes(url.protocol)) {
      const domain = url.pathname.match(/@([^,/]*)/)?.[1];
      return domain !== undefined && leaves(`https://${domain}`);
    }
    const host = url.hostname.replace(/\.$/, "");
    return host !== "client.invalid" && canExist(host) && !ALLOW.some((entry) => covers(entry, host, url));
  });
}

/** A linkifier that reads `https://example.com's` to its end makes a name that nobody can own. */
function canExist(host) {
  const labels = host.split(".");
  if (/^\[|^[\d.]+$/.test(host)) return true;
  const isRegistrable = labels.slice(-2).every((label) => /^[a-z0-9-]+$/.test(label));
  return isRegistrable && (labels.length === 1 || TOP_LEVEL.has(labels.at(-1)));
}

function covers(entry, host, url) {
  const [name, folder] = entry.split("/");
  const hasHost = name.startsWith("*.") ? host.endsWith(name.slice(1)) : host === name;
  // A linkifier may take a sentence's punctuation for the end of the folder's name.
  const segment = url.pathname.split("/")[1]?.replace(/%[0-7][0-9a-f]/gi, decodeURIComponent);
  return hasHost && (folder === undefined || segment?.match(/^[a-z0-9]*/i)[0] === folder);
}
