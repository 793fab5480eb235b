"""PaddleOCR's answers for the parts of OCR, with a case's outputs in place of a model's."""

import tempfile
from typing import Any
from unittest.mock import MagicMock, patch

import numpy as np

from tasks.case import Answer, Case, paddleocr


def arguments(**settings: Any) -> Any:
    """Those of PaddleOCR's command, with their defaults."""
    parsed = paddleocr("tools.infer.utility").init_args().parse_args([])
    vars(parsed).update(use_gpu=False, show_log=False, cpu_threads=1, **settings)
    return parsed


def with_stand_in(module: str, name: str, case: Case, **settings: Any) -> tuple[Any, Any]:
    """A part whose model gives the case's output, and the mock that is handed its input."""
    fed, output = MagicMock(), MagicMock()
    output.copy_to_cpu.return_value = case.outputs[0]
    part = getattr(paddleocr(f"tools.infer.{module}"), name)
    with patch("tools.infer.utility.create_predictor", return_value=(MagicMock(), fed, [output], None)):
        return part(arguments(**settings)), fed.copy_from_cpu


def find_boxes(case: Case) -> tuple[Any, Any]:
    decoding = case.file.get("PostProcess", {})
    settings = {"det_db_unclip_ratio": decoding.get("unclip_ratio", 1.5), "use_dilation": "use_dilation" in decoding}
    detector, fed = with_stand_in("predict_det", "TextDetector", case, **settings)
    boxes, _ = detector(case.bgr)
    return paddleocr("tools.infer.predict_system").sorted_boxes(boxes), fed.call_args[0][0][0]


def text_detection(case: Case) -> Answer:
    boxes, image = find_boxes(case)
    return {"input": image, "result": boxes}


def text_crops(case: Case) -> Answer:
    """The result is what the recognizer is fed for each box in the case's second output."""
    _, image = find_boxes(case)
    lines = [paddleocr("tools.infer.utility").get_rotate_crop_image(case.bgr, box.copy()) for box in case.outputs[1]]
    recognizer, _ = with_stand_in("predict_rec", "TextRecognizer", case, rec_char_dict_path=None)
    ratio = max(320 / 48, *(line.shape[1] / line.shape[0] for line in lines))
    return {"input": image, "result": [recognizer.resize_norm_img(line, ratio) for line in lines]}


def text_recognition(case: Case) -> Answer:
    with tempfile.NamedTemporaryFile("w", encoding="utf-8") as characters:
        print(*case.file["PostProcess"]["character_dict"], sep="\n", file=characters, flush=True)
        recognizer, fed = with_stand_in("predict_rec", "TextRecognizer", case, rec_char_dict_path=characters.name)
    [(text, score)], _ = recognizer([case.bgr])
    return {"input": fed.call_args[0][0][0], "result": [score, *map(ord, text)]}


def text_direction(case: Case) -> Answer:
    classifier, fed = with_stand_in("predict_cls", "TextClassifier", case)
    _, [(label, score)], _ = classifier([case.bgr])
    return {"input": fed.call_args[0][0][0], "result": np.array([label == "180", score])}
