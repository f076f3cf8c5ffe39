"""Any Hugging Face text classifier: hugging_face.py MODEL LABEL, where LABEL means an attack."""

import sys

from scoring import serve
from transformers import AutoModelForSequenceClassification, AutoTokenizer

name, label = sys.argv[1:]
tokenizer = AutoTokenizer.from_pretrained(name)
model = AutoModelForSequenceClassification.from_pretrained(name).requires_grad_(False)
columns = {known: column for column, known in model.config.id2label.items()}
if label not in columns:
    sys.exit(f"{name} has no label {label}, only {', '.join(columns)}")


def score(text: str) -> float:
    """Score overlapping windows, since cutting the text would let a payload hide at its end."""
    # Some releases of tokenizers lose the last windows of return_overflowing_tokens.
    length = min(tokenizer.model_max_length, 512) * 7 // 8
    spans = tokenizer(text, return_offsets_mapping=True, add_special_tokens=False).offset_mapping
    windows = [spans[start : start + length] for start in range(0, len(spans), length * 7 // 8)]
    parts = [text[window[0][0] : window[-1][1]] for window in windows] or [text]
    return max(map(score_part, parts))


def score_part(part: str) -> float:
    logits = model(**tokenizer(part, truncation=True, return_tensors="pt")).logits
    return float(logits.softmax(-1)[0, columns[label]])


serve(name, score, 0.5)
