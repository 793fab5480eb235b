"""Ops that make, decode, select and pool boxes."""

from typing import Any

import numpy as np
import paddle
from paddle.vision import ops

from sweep.choices import Array, Shape
from sweep.program import Program, Tensor
from sweep.recipe import PDMODEL, Outputs, recipe

VARIANCES = [0.1, 0.1, 0.2, 0.2]


def boxes(p: Program, outer: Shape, side: float = 1) -> Array:
    """Corners within a square of that side. The boxes are large, so that many overlap."""
    start = p.random.uniform(0, 0.5, [*outer, 2])
    corners = np.concatenate([start, start + p.random.uniform(0.2, 0.5, [*outer, 2])], -1)
    return np.asarray(np.round(corners * side, 3), "float32")


def scores(p: Program, shape: Shape) -> Array:
    """Between 0 and 1, and without ties."""
    count = int(np.prod(shape))
    return np.asarray(np.round((p.random.permutation(count).reshape(shape) + 0.37) / count, 3), "float32")


def counts(p: Program, per_image: list[int]) -> Tensor:
    return p.given(np.array(per_image, "int32"))


def feature_and_image(p: Program) -> tuple[Tensor, Tensor]:
    image = p.tensor([1, 1, 8, 12], fixed=[1])
    return paddle.nn.functional.max_pool2d(image, 4), image


def grid_attrs(p: Program) -> dict[str, Any]:
    return {"clip": p.flag(), "offset": p.pick(0.5, 0.2)}


@recipe(seeds=16)
def prior_box(p: Program) -> Outputs:
    min_sizes, max_sizes = p.pick(([2.0], None), ([2.0], [5.0]), ([2.0, 3.0], [4.0, 7.0]))
    attrs = grid_attrs(p) | {"steps": p.pick([0.0, 0.0], [3.0, 5.0]), "min_max_aspect_ratios_order": p.flag()}
    ratios = p.pick([1.0], [2.0], [2.0, 0.5, 1.0])
    feature, image = feature_and_image(p)
    priors, variances = ops.prior_box(feature, image, min_sizes, max_sizes, ratios, VARIANCES, p.flag(), **attrs)
    return [priors + image.mean(), variances]


@recipe(seeds=12, formats=PDMODEL)
def density_prior_box(p: Program) -> Outputs:
    (feature, image), (step_w, step_h) = feature_and_image(p), p.pick((0.0, 0.0), (3.0, 5.0))
    attrs = grid_attrs(p) | {"step_w": step_w, "step_h": step_h, "flatten_to_2d": p.flag(), "variances": VARIANCES}
    attrs |= {"fixed_sizes": [2.0, 5.0], "densities": p.pick([2, 1], [1, 3]), "fixed_ratios": p.pick([1.0], [0.5, 2.0])}
    priors, variances = p.op("density_prior_box", {"Input": feature, "Image": image}, "Boxes Variances", **attrs)
    return [priors + image.mean(), variances]


@recipe(formats=PDMODEL)
def anchor_generator(p: Program) -> Outputs:
    x = p.tensor([1, 1, 2, 3])
    attrs = {"anchor_sizes": p.pick([32.0], [16.0, 50.0]), "aspect_ratios": p.pick([1.0], [0.5, 1.0, 2.0])}
    attrs |= {"stride": p.pick([16.0, 16.0], [8.0, 12.0]), "variances": VARIANCES}
    anchors, variances = p.op("anchor_generator", {"Input": x}, "Anchors Variances", offset=p.pick(0.5, 0.0), **attrs)
    return [anchors + x.mean(), variances]


@recipe(seeds=24)
def box_coder(p: Program) -> Outputs:
    normalized, decodes, axis = p.flag(), p.pick(True, True, False), p.pick(0, 0, 1)
    side, count = 1 if normalized else 20, 4
    if decodes:
        target = p.tensor([p.batch(), count, 4] if axis == 0 else [count, 2, 4], low=-1, high=1, fixed=[2])
    else:
        target = p.given(boxes(p, [3], side), fixed=[1])
    priors = p.given(boxes(p, [count], side), fixed=[1])
    variances = p.weight([count, 4], low=0.1, high=0.5) if p.flag() else VARIANCES
    code = "decode_center_size" if decodes else "encode_center_size"
    return ops.box_coder(priors, variances, target, code, normalized, axis if decodes else 0)


@recipe(seeds=24)
def yolo_box(p: Program) -> Outputs:
    n, classes, iou_aware = p.batch(), p.pick(1, 3), p.pick(False, False, True)
    x = p.tensor([n, 2 * (5 + classes + iou_aware), 2, 3], fixed=[1])
    sizes = p.tensor([n, 2], "int32", 40, 90, fixed=[1])
    attrs = {"scale_x_y": p.pick(1.0, 1.05), "iou_aware": iou_aware, "iou_aware_factor": p.pick(0.5, 0.3)}
    return ops.yolo_box(x, sizes, [10, 13, 33, 23], classes, p.pick(0.005, 0.41), p.pick(8, 32), p.flag(), **attrs)


def candidates(p: Program, normalized: bool) -> tuple[Tensor, Tensor]:
    """Boxes, and a score for each in each class."""
    n, classes, count = p.batch(), p.integer(2, 3), 8
    confidence = p.given(scores(p, [n, classes, count]), fixed=[1])
    return p.given(boxes(p, [n, count], 1 if normalized else 12), fixed=[2]), confidence


def suppression(p: Program) -> dict[str, Any]:
    return {
        "score_threshold": p.pick(0.05, 0.05, 0.3, 0.6, 1.5),
        "nms_top_k": p.pick(-1, 100, 4),
        "keep_top_k": p.pick(-1, 100, 5),
        "nms_threshold": p.pick(0.3, 0.5),
        "normalized": p.flag(),
        "nms_eta": p.pick(1.0, 1.0, 1.0, 0.8),
        "background_label": p.pick(-1, 0, 1),
    }


@recipe(seeds=40)
def multiclass_nms3(p: Program) -> Outputs:
    attrs = suppression(p)
    if attrs["nms_eta"] < 1:
        attrs["nms_threshold"] = 0.7
    corners, confidence = candidates(p, attrs["normalized"])
    if p.is_pir:
        rows, index, count = paddle._C_ops.multiclass_nms3(corners, confidence, None, *attrs.values())
    else:
        inputs = {"BBoxes": corners, "Scores": confidence}
        rows, index, count = p.op("multiclass_nms3", inputs, "Out Index:int32 NmsRoisNum:int32", **attrs)
    outputs, p.unordered = p.pick(([rows], [0]), ([rows, count], [0]), ([rows, index, count], [0, 1]))
    return outputs


@recipe()
def multiclass_nms3_of_regions(p: Program) -> Outputs:
    """The second stage of a two-stage detector: each region has a box for each class."""
    attrs, per_image = suppression(p) | {"nms_eta": 1.0}, p.integers(p.batch(), 3, 5)
    confidence = p.given(scores(p, [sum(per_image), 3]), fixed=[1])
    corners = p.given(boxes(p, [sum(per_image), 3], 1 if attrs["normalized"] else 12), fixed=[1, 2])
    if p.is_pir:
        rows, _, count = paddle._C_ops.multiclass_nms3(corners, confidence, counts(p, per_image), *attrs.values())
    else:
        inputs = {"BBoxes": corners, "Scores": confidence, "RoisNum": counts(p, per_image)}
        rows, _, count = p.op("multiclass_nms3", inputs, "Out Index:int32 NmsRoisNum:int32", **attrs)
    return [rows, count]


@recipe(seeds=16, formats=PDMODEL, each=["multiclass_nms", "multiclass_nms2"])
def legacy_nms(p: Program) -> Outputs:
    attrs = suppression(p)
    corners, confidence = candidates(p, attrs["normalized"])
    outputs, p.unordered = ("Out", [0]) if p.name == "multiclass_nms" else ("Out Index:int32", [0, 1])
    return p.op(p.name, {"BBoxes": corners, "Scores": confidence}, outputs, **attrs)


@recipe(seeds=24)
def matrix_nms(p: Program) -> Outputs:
    attrs = {name: value for name, value in suppression(p).items() if name not in ("nms_threshold", "nms_eta")}
    attrs |= {"post_threshold": p.pick(0.0, 0.27), "use_gaussian": p.flag(), "gaussian_sigma": p.pick(2.0, 0.5)}
    rows, count, index = ops.matrix_nms(*candidates(p, attrs["normalized"]), return_index=True, **attrs)
    outputs, p.unordered = p.pick(([rows, count], [0]), ([rows, index, count], [0, 1]))
    return outputs


@recipe()
def nms(p: Program) -> Outputs:
    return ops.nms(p.given(boxes(p, [8], 12), fixed=[1]), p.pick(0.2, 0.5))


def regions(p: Program) -> tuple[Tensor, Tensor, Tensor, float]:
    """A feature map, boxes that may pass its edges, their count in each image, and the scale from boxes to the map."""
    per_image, scale = p.integers(p.batch(), 1, 3), p.pick(1.0, 0.25)
    x = p.tensor([len(per_image), 2, 5, 6], fixed=[1])
    return x, p.given(boxes(p, [sum(per_image)], 9 / scale) - 1, fixed=[1]), counts(p, per_image), scale


@recipe(seeds=24)
def roi_align(p: Program) -> Outputs:
    x, corners, count, scale = regions(p)
    return ops.roi_align(x, corners, count, tuple(p.integers(2, 1, 3)), scale, p.pick(-1, 0, 1, 2), p.flag())


@recipe()
def roi_pool(p: Program) -> Outputs:
    x, corners, count, scale = regions(p)
    return ops.roi_pool(x, corners, count, tuple(p.integers(2, 1, 3)), scale)


def proposal_inputs(p: Program, n: int) -> tuple[Tensor, Tensor, Tensor, Tensor]:
    """Scores, deltas, anchors and variances, for two anchors at each place of a 2 by 3 map."""
    confidence, deltas = p.given(scores(p, [n, 2, 2, 3]), [1]), p.tensor([n, 8, 2, 3], low=-1, high=1, fixed=[1])
    return confidence, deltas, p.constant(boxes(p, [2, 3, 2], 40)), p.weight([2, 3, 2, 4], low=0.2, high=1)


@recipe(seeds=20)
def generate_proposals(p: Program) -> Outputs:
    n = p.batch()
    confidence, deltas, anchors, variances = proposal_inputs(p, n)
    sizes = p.tensor([n, 2], low=25, high=40, fixed=[1])
    limits = (p.pick(100, 8), p.pick(100, 4), p.pick(0.7, 0.3), p.pick(0.1, 9.0, 9.0, 99.0))
    attrs = {"pixel_offset": p.flag(), "return_rois_num": True}
    return ops.generate_proposals(confidence, deltas, sizes, anchors, variances, *limits, **attrs)


def image_info(p: Program) -> Tensor:
    """The height, width and scale of one image."""
    return p.given(np.array([[30, 36, p.pick(1, 1.5)]], "float32"), fixed=[1])


def propose_v1(p: Program) -> tuple[Tensor, Tensor, Tensor]:
    """Boxes and scores that carry their image in a LoD, as in 1.x files, and the image's description."""
    inputs = dict(zip(["Scores", "BboxDeltas", "Anchors", "Variances"], proposal_inputs(p, 1), strict=True))
    inputs["ImInfo"] = image_info(p)
    attrs = {"pre_nms_topN": p.pick(100, 8), "post_nms_topN": p.pick(100, 4), "nms_thresh": p.pick(0.7, 0.3)}
    corners, confidence = p.op(
        "generate_proposals", inputs, "RpnRois RpnRoiProbs", min_size=p.pick(0.0, 7.0), eta=1.0, **attrs
    )
    return corners, confidence, inputs["ImInfo"]


@recipe(formats=PDMODEL)
def generate_proposals_v1(p: Program) -> Outputs:
    return list(propose_v1(p)[:2])


@recipe(formats=PDMODEL)
def box_clip(p: Program) -> Outputs:
    corners, _, info = propose_v1(p)
    return p.op("box_clip", {"Input": corners * 2 - 9, "ImInfo": info}, "Output")


@recipe(formats=PDMODEL)
def pyramid_by_lod(p: Program) -> Outputs:
    """The head of a 1.x two-stage detector, in which no op is told how many boxes an image has."""
    corners, confidence, _ = propose_v1(p)
    inputs = {"MultiLevelRois": [corners, corners * 0.5], "MultiLevelScores": [confidence, confidence * 0.77]}
    collected = p.op("collect_fpn_proposals", inputs, "FpnRois", post_nms_topN=6)
    attrs = {"min_level": 2, "max_level": 3, "refer_level": 3, "refer_scale": 12}
    levels, order = p.op(
        "distribute_fpn_proposals", {"FpnRois": collected}, "MultiFpnRois*2 RestoreIndex:int32", **attrs
    )
    attrs = {"pooled_height": 2, "pooled_width": 2, "sampling_ratio": 2}
    pooled = [
        p.op("roi_align", {"X": p.weight([1, 2, 4, 5]), "ROIs": each}, spatial_scale=0.125, **attrs) for each in levels
    ]
    return p.op("lod_reset", {"X": paddle.gather(paddle.concat(pooled), order), "Y": collected})


@recipe(seeds=16)
def distribute_fpn_proposals(p: Program) -> Outputs:
    per_image = p.integers(p.batch(), 3, 5)
    corners = p.given(boxes(p, [sum(per_image)], 100) * p.among([sum(per_image), 1], [0.5, 1, 2, 4]), fixed=[1])
    limits = (2, p.pick(4, 5), 4, p.pick(224, 100))
    levels, order, per_level = ops.distribute_fpn_proposals(corners, *limits, p.flag(), counts(p, per_image))
    return [*levels, order, *per_level]


@recipe()
def collect_fpn_proposals(p: Program) -> Outputs:
    n, keep = p.batch(), p.pick(3, 100)
    per_level = [p.integers(n, 1, 3) for _ in range(2)]
    corners = [p.given(boxes(p, [sum(each)], 50), fixed=[1]) for each in per_level]
    confidence = [p.given(scores(p, [sum(each), 1]) + level / 997, fixed=[1]) for level, each in enumerate(per_level)]
    numbers = [counts(p, each) for each in per_level]
    if p.is_pir:
        return paddle._C_ops.collect_fpn_proposals(corners, confidence, numbers, keep)
    inputs = {"MultiLevelRois": corners, "MultiLevelScores": confidence, "MultiLevelRoIsNum": numbers}
    return p.op("collect_fpn_proposals", inputs, "FpnRois RoisNum:int32", post_nms_topN=keep)


@recipe(seeds=4, formats=PDMODEL)
def iou_similarity(p: Program) -> Outputs:
    inputs = {"X": p.given(boxes(p, [3], 9), fixed=[1]), "Y": p.given(boxes(p, [4], 9), fixed=[1])}
    return p.op("iou_similarity", inputs, box_normalized=p.flag())
