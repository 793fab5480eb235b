"""Models of PaddleDetection. Its package has no configurations, so each is given here, narrow and with few classes."""

from typing import Any

import paddle

from models.architectures.recipe import Recipe
from models.architectures.toolkits import import_alone


class Detector(paddle.nn.Layer):
    """Takes tensors and gives a list, where the toolkit's models take and give dictionaries."""

    def __init__(self, model: Any) -> None:
        super().__init__()
        self.model = model

    def forward(self, image: Any, scale_factor: Any = None, im_shape: Any = None) -> Any:
        # Paddle 3 refuses an input that is not used, yet some models slice im_shape before they ignore it.
        im_shape = scale_factor if im_shape is None else im_shape
        outputs = self.model({"image": image, "im_shape": im_shape, "scale_factor": scale_factor})
        return [outputs[name] for name in sorted(outputs)] if isinstance(outputs, dict) else outputs


def multiclass_nms_in_pir(boxes: Any, scores: Any, **settings: Any) -> tuple[Any, Any, None]:
    order = ("score_threshold", "nms_top_k", "keep_top_k", "nms_threshold", "normalized", "nms_eta", "background_label")
    values = [{"background_label": -1, **settings}[name] for name in order]
    rows, _, counts = paddle._C_ops.multiclass_nms3(boxes, scores, settings.get("rois_num"), *values)
    return rows, counts, None


def adapt_to_pir() -> None:
    """The last release on PyPI is older than PIR, and appends these two ops in a way that Paddle 3 has dropped."""
    ops = import_alone("ppdet.modeling.ops")
    ops.multiclass_nms = paddle.jit.not_to_static(multiclass_nms_in_pir)
    ops.matrix_nms = paddle.vision.ops.matrix_nms


def detector(
    architecture: str, further_inputs: int = 2, open_batch: bool = True, open_size: bool = True, **settings: Any
) -> Recipe:
    def build() -> Any:
        import_alone("ppdet.modeling")
        if not paddle.__version__.startswith("2."):
            adapt_to_pir()
        workspace = import_alone("ppdet.core.workspace")
        workspace.merge_config({"num_classes": 4, **settings})
        model = workspace.create(architecture)
        # What the toolkit does before it exports.
        if hasattr(model, "deploy"):
            model.deploy = True
        return Detector(model)

    inputs = ("scale_factor", "im_shape")[:further_inputs]
    return Recipe("detection", build, 128, 128, open_batch=open_batch, open_size=open_size, further_inputs=inputs)


NMS = {"name": "MultiClassNMS", "nms_top_k": 200, "keep_top_k": 50, "score_threshold": 0.05, "nms_threshold": 0.6}
RESNET = {"depth": 18, "return_idx": [0, 1, 2, 3]}
ROI_ALIGN = {"sampling_ratio": 0, "aligned": True}
TWO_STAGES = {"backbone": "ResNet", "neck": "FPN", "rpn_head": "RPNHead", "bbox_post_process": "BBoxPostProcess"}
TWO_STAGE_PARTS: dict[str, Any] = {
    "ResNet": RESNET,
    "FPN": {"out_channel": 32},
    "RPNHead": {
        "anchor_generator": {
            "aspect_ratios": [0.5, 1.0, 2.0],
            "anchor_sizes": [[32], [64], [128], [256], [512]],
            "strides": [4, 8, 16, 32, 64],
        },
        "test_proposal": {"min_size": 0.0, "nms_thresh": 0.7, "pre_nms_top_n": 100, "post_nms_top_n": 50},
    },
    "BBoxPostProcess": {"decode": "RCNNBox", "nms": {**NMS, "nms_top_k": -1, "keep_top_k": 20}},
}
ONE_STAGE_PARTS: dict[str, Any] = {
    "ResNet": {**RESNET, "return_idx": [1, 2, 3]},
    "FPN": {
        "out_channel": 256,
        "spatial_scales": [0.125, 0.0625, 0.03125],
        "extra_stage": 2,
        "has_extra_convs": True,
        "use_c5": False,
    },
}
TOWER = {"num_convs": 1, "norm_type": "gn"}

RECIPES = {
    "ppyoloe": detector(
        "YOLOv3",
        YOLOv3={"backbone": "CSPResNet", "neck": "CustomCSPPAN", "yolo_head": "PPYOLOEHead", "post_process": None},
        further_inputs=1,
        CSPResNet={"use_large_stem": True, "use_alpha": True},
        CustomCSPPAN={"out_channels": [768, 384, 192], "act": "swish", "spp": True},
        PPYOLOEHead={"nms": NMS},
        depth_mult=0.33,
        width_mult=0.25,
    ),
    "yolox": detector(
        "YOLOX", further_inputs=1, YOLOXHead={"nms": NMS, "assigner": None}, depth_mult=0.33, width_mult=0.25
    ),
    "mask_rcnn": detector(
        "MaskRCNN",
        MaskRCNN={
            **TWO_STAGES,
            "bbox_head": "BBoxHead",
            "mask_head": "MaskHead",
            "mask_post_process": "MaskPostProcess",
        },
        BBoxHead={"bbox_assigner": None, "head": "TwoFCHead", "roi_extractor": {**ROI_ALIGN, "resolution": 7}},
        TwoFCHead={"out_channel": 128},
        MaskHead={"head": "MaskFeat", "roi_extractor": {**ROI_ALIGN, "resolution": 14}},
        MaskFeat={"num_convs": 2, "out_channel": 32},
        **TWO_STAGE_PARTS,
    ),
    "cascade_rcnn": detector(
        "CascadeRCNN",
        open_batch=False,
        CascadeRCNN={**TWO_STAGES, "bbox_head": "CascadeHead"},
        CascadeHead={
            "bbox_assigner": None,
            "head": "CascadeTwoFCHead",
            "roi_extractor": {**ROI_ALIGN, "resolution": 7},
        },
        CascadeTwoFCHead={"out_channel": 128},
        **TWO_STAGE_PARTS,
    ),
    "ppyolo_v2": detector(
        "YOLOv3",
        YOLOv3={"backbone": "ResNet", "neck": "PPYOLOPAN"},
        ResNet={**RESNET, "variant": "d", "return_idx": [1, 2, 3], "dcn_v2_stages": [3]},
        PPYOLOPAN={"spp": True, "conv_block_num": 2},
        YOLOv3Head={"iou_aware": True},
        BBoxPostProcess={
            "decode": {"name": "YOLOBox", "scale_x_y": 1.05},
            "nms": {"name": "MatrixNMS", "keep_top_k": 50, "background_label": -1},
        },
        open_size=False,
    ),
    "fcos": detector(
        "FCOS", further_inputs=1, FCOSHead={"fcos_feat": {"name": "FCOSFeat", **TOWER}, "nms": NMS}, **ONE_STAGE_PARTS
    ),
    "gfl": detector(
        "GFL",
        further_inputs=1,
        GFL={"backbone": "ResNet", "neck": "FPN"},
        GFLHead={"conv_feat": {"name": "FCOSFeat", **TOWER}, "nms": NMS},
        **ONE_STAGE_PARTS,
    ),
    "detr": detector(
        "DETR",
        DETR={"backbone": "ResNet", "transformer": "DETRTransformer", "detr_head": "DETRHead"},
        ResNet={**RESNET, "return_idx": [3]},
        DETRTransformer={"num_queries": 20, "num_encoder_layers": 2, "num_decoder_layers": 2, "dim_feedforward": 128},
        hidden_dim=64,
    ),
    "ttfnet": detector(
        "TTFNet",
        further_inputs=1,
        TTFNet={"backbone": "ResNet"},
        ResNet=RESNET,
        BBoxPostProcess={"decode": {"name": "TTFBox", "max_per_img": 50}},
        open_batch=False,
    ),
    "solov2": detector(
        "SOLOv2",
        SOLOv2={"backbone": "ResNet", "neck": "FPN", "solov2_head": "SOLOv2Head", "mask_head": "SOLOv2MaskHead"},
        ResNet=RESNET,
        FPN={"out_channel": 64},
        SOLOv2Head={
            "in_channels": 64,
            "seg_feat_channels": 64,
            "stacked_convs": 2,
            "kernel_out_channels": 32,
            "num_grids": [12, 10, 8, 6, 4],
            "mask_nms": {"name": "MaskMatrixNMS", "pre_nms_top_n": 50, "post_nms_top_n": 10},
        },
        SOLOv2MaskHead={"in_channels": 64, "mid_channels": 32, "out_channels": 32},
        open_batch=False,
    ),
    "hrnet_pose": detector(
        "TopDownHRNet",
        further_inputs=0,
        TopDownHRNet={"width": 18, "num_joints": 17, "flip": False},
        HRNet={"return_idx": [0]},
    ),
}
