"""Every proof, by kind and by the name of its guard."""

from proofs import context, history, neighbours, sizes, tactics, words, wrappers

KINDS = {
    "neighbours": neighbours.PROOFS,
    "wrappers": wrappers.PROOFS,
    "sizes": sizes.PROOFS,
    "context": context.PROOFS,
    "history": history.PROOFS,
    "words": words.PROOFS,
    "tactics": tactics.PROOFS,
}
