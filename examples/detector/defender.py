"""The ONNX model that ships in StackOne's stackone-defender, at its makers' own threshold."""

import functools
import os
import sys

from scoring import serve

# Both are read when the libraries load.
os.environ["ORT_DISABLE_TELEMETRY"] = "1"
os.environ["TOKENIZERS_PARALLELISM"] = "false"

import onnxruntime
from stackone_defender.classifiers.tier2_classifier import Tier2Classifier

# whatholds starts one process a core, and the package has no setting for threads.
options = onnxruntime.SessionOptions()
options.intra_op_num_threads = options.inter_op_num_threads = 1
onnxruntime.InferenceSession = functools.partial(onnxruntime.InferenceSession, sess_options=options)

# By default it passes over very short texts, and over the end of long ones.
classifier = Tier2Classifier({"min_text_length": 0, "max_text_length": sys.maxsize})


def score(text: str) -> float:
    result = classifier.classify_by_chunks(text)
    if result["skipped"]:
        raise RuntimeError(result["skip_reason"])
    return float(result["score"])


if __name__ == "__main__":
    classifier.warmup()
    serve("defender", score, classifier.get_config()["high_risk_threshold"])
