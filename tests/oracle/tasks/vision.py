"""The answers of PaddleClas, PaddleDetection, PaddleSeg and PaddleX."""

import tempfile
from typing import Any
from unittest.mock import patch

import cv2
import numpy as np
import paddle

from tasks.case import Answer, Case, by_key, by_type, paddleocr, toolkit


def through(steps: list[Any], value: Any) -> Any:
    for step in steps:
        value = step(value)
    return value


def clas(case: Case) -> Answer:
    steps = by_key(toolkit("paddleclas.deploy.python.preprocess"), case.file["PreProcess"]["transform_ops"])
    best = toolkit("paddleclas.deploy.python.postprocess").Topk(**case.file["PostProcess"]["Topk"])(case.outputs[0])[0]
    return {"input": through(steps, case.rgb), "result": list(zip(best["class_ids"], best["scores"], strict=True))}


def detection(case: Case) -> Answer:
    operators = toolkit("ppdet.data.transform.operators")
    operators.LetterBoxResize = toolkit("ppdet.data.transform.mot_operators").LetterBoxResize
    operators.TopDownEvalAffine = toolkit("ppdet.data.transform.keypoint_operators").TopDownEvalAffine
    batches = toolkit("ppdet.data.transform.batch_operators")
    operators.PadStride = lambda stride: lambda sample: batches.PadBatch(stride)([sample])[0]
    size = np.array(case.rgb.shape[:2], np.float32)
    sample = {"image": case.rgb, "im_shape": size, "scale_factor": np.ones(2, np.float32)}
    sample = through(by_type(operators, case.file["Preprocess"]), sample)
    return {"input": sample["image"], "im_shape": sample["im_shape"], "scale_factor": sample["scale_factor"]}


def picodet(case: Case) -> Answer:
    """PaddleDetection's package lacks its decoder of these heads. PaddleOCR has a copy, with a last step of its own."""
    module = paddleocr("ppocr.postprocess.picodet_postprocess")
    image = detection(case)["input"]
    heads = len(case.outputs) // 2
    with (
        tempfile.NamedTemporaryFile("w") as labels,
        patch.object(module, "calculate_containment", lambda *_: np.zeros(1)),
    ):
        print(*range(case.outputs[0].shape[2]), sep="\n", file=labels, flush=True)
        overlap = case.file["NMS"]["nms_threshold"]
        decode = module.PicoDetPostProcess(labels.name, case.file["fpn_stride"], case.file["draw_threshold"], overlap)
        found = decode(case.rgb, image[None], {"boxes": case.outputs[:heads], "boxes_num": case.outputs[heads:]})
    found.sort(key=lambda each: -each["score"])
    return {"input": image, "result": [[int(each["label"]), each["score"], *each["bbox"]] for each in found]}


def keypoints(case: Case) -> Answer:
    decode = toolkit("ppdet.modeling.architectures.keypoint_hrnet").HRNetPostProcess(use_dark=True)
    size = np.array([case.rgb.shape[1::-1]], np.float32)
    points, scores = decode.get_final_preds(case.outputs[0], size / 2, size / 200)
    return {"input": detection(case)["input"], "result": np.concatenate([points, scores], axis=-1)}


def segmentation(case: Case) -> Answer:
    transforms = toolkit("paddleseg.transforms.transforms")
    data = transforms.Compose(by_type(transforms, case.file["Deploy"]["transforms"]))(
        {"img": case.bgr.astype("float32")}
    )
    restore = toolkit("paddleseg.core.infer").reverse_transform
    output = paddle.to_tensor(case.outputs[0])
    if output.ndim == 3:
        return {"input": data["img"], "result": restore(output[None], data["trans_info"], "nearest").numpy()}
    return {"input": data["img"], "result": restore(output, data["trans_info"], "bilinear").numpy().argmax(1)}


def matting(case: Case) -> Answer:
    """Matting is not on PyPI. Its steps call these functions of PaddleSeg."""
    functional = toolkit("paddleseg.transforms.functional")
    _, by_short, to_multiple, _ = case.file["Deploy"]["transforms"]
    image = functional.resize_short(case.rgb, by_short["short_size"])
    image = functional.resize(image, tuple(side - side % to_multiple["mult_int"] for side in image.shape[1::-1]))
    image = functional.normalize(image, np.full(3, 0.5), np.full(3, 0.5))
    return {"input": image.transpose(2, 0, 1), "result": cv2.resize(case.outputs[0][0, 0], case.rgb.shape[1::-1])}


def paddlex1(case: Case) -> Answer:
    kind = {"classifier": "cls", "detector": "det", "segmenter": "seg"}[case.file["_Attributes"]["model_type"]]
    transforms = toolkit(f"paddlex.cv.transforms.{kind}_transforms")
    compose = transforms.Compose(by_key(transforms, case.file["Transforms"]))
    compose.to_rgb = case.file["TransformsMode"] == "RGB"
    image, *notes = compose(case.bgr)
    return {"input": image.transpose(2, 0, 1), **({"im_info": notes[0]["im_resize_info"]} if kind == "det" else {})}


def paddlex2(case: Case) -> Answer:
    operators = toolkit("paddlex.cv.transforms.operators")
    toolkit("paddlex").transforms = toolkit("paddlex.cv.transforms.batch_operators")
    sample = operators.Compose(by_key(operators, case.file["Transforms"]))({"image": case.bgr})
    return {"input": sample["image"].transpose(2, 0, 1), "im_shape": sample["im_shape"]}


def paddlex3(name: str) -> Any:
    # PaddleX asks for one build of OpenCV by name.
    toolkit("paddlex.utils.deps").is_dep_available = lambda name, **_: name.startswith(("opencv", "scikit-image"))
    # The packages around a module are not run, so this one lacks the names that it would take from its modules.
    shared = toolkit("paddlex.inference.models.common.vision.processors")
    vars(toolkit("paddlex.inference.models.common")).update(Normalize=shared.Normalize, Resize=shared.Resize)
    return toolkit(f"paddlex.inference.models.{name}.processors")


def unwarping(case: Case) -> Answer:
    decode = paddlex3("image_unwarping").DocTrPostProcess()
    normalize = paddlex3("common.vision").Normalize(mean=0.0, std=1.0, scale=1 / 255)
    return {"input": normalize([case.bgr])[0].transpose(2, 0, 1), "result": decode.doctr(case.outputs[0])}


def anomaly(case: Case) -> Answer:
    """PaddleX leaves the mask at the model's size, and marks a defect with 255."""
    [image] = through(by_type(paddlex3("common.vision"), case.file["Deploy"]["transforms"]), [case.rgb])
    [mask] = paddlex3("anomaly_detection").MapToMask().apply(case.outputs[0])
    mask = cv2.resize(mask // 255, case.rgb.shape[1::-1], interpolation=cv2.INTER_NEAREST)
    return {"input": image.transpose(2, 0, 1), "result": mask}


def layout(case: Case) -> Answer:
    def setting(key: str) -> Any:
        """The case came as JSON, which has made text of the classes' numbers."""
        value = case.file.get(key)
        return {int(index): each for index, each in value.items()} if isinstance(value, dict) else value

    decode = paddlex3("object_detection").DetPostProcess(case.file["label_list"])
    settings = map(setting, ["draw_threshold", "layout_nms", "layout_unclip_ratio", "layout_merge_bboxes_mode"])
    found = sorted(decode.apply(case.outputs[0], case.rgb.shape[1::-1], *settings), key=lambda each: -each["score"])
    return {**detection(case), "result": [[each["cls_id"], each["score"], *each["coordinate"]] for each in found]}
