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

    def forward(self, image: Any, im_shape: Any, scale_factor: Any) -> Any:
        outputs = self.model({"image": image, "im_shape": im_shape, "scale_factor": scale_factor})
        return [outputs[name] for name in sorted(outputs)] if isinstance(outputs, dict) else outputs


def detector(architecture: str, open_batch: bool = True, open_size: bool = True, **settings: Any) -> Recipe:
    def build() -> Any:
        import_alone("ppdet.modeling")
        workspace = import_alone("ppdet.core.workspace")
        workspace.merge_config({"num_classes": 4, **settings})
        model = workspace.create(architecture)
        # What the toolkit does before it exports.
        if hasattr(model, "deploy"):
            model.deploy = True
        return Detector(model)

    inputs = ("im_shape", "scale_factor")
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
        "out_channel": 64,
        "spatial_scales": [0.125, 0.0625, 0.03125],
        "extra_stage": 2,
        "has_extra_convs": True,
        "use_c5": False,
    },
}
TOWER = {"feat_in": 64, "feat_out": 64, "num_convs": 2, "norm_type": "gn"}

RECIPES = {
    "ppyoloe": detector(
        "YOLOv3",
        YOLOv3={"backbone": "CSPResNet", "neck": "CustomCSPPAN", "yolo_head": "PPYOLOEHead", "post_process": None},
        CSPResNet={"use_large_stem": True, "use_alpha": True},
        CustomCSPPAN={"out_channels": [768, 384, 192], "act": "swish", "spp": True},
        PPYOLOEHead={"nms": NMS},
        depth_mult=0.33,
        width_mult=0.25,
    ),
    "yolox": detector("YOLOX", YOLOXHead={"nms": NMS}, depth_mult=0.33, width_mult=0.25),
    "mask_rcnn": detector(
        "MaskRCNN",
        MaskRCNN={
            **TWO_STAGES,
            "bbox_head": "BBoxHead",
            "mask_head": "MaskHead",
            "mask_post_process": "MaskPostProcess",
        },
        BBoxHead={"head": "TwoFCHead", "roi_extractor": {**ROI_ALIGN, "resolution": 7}},
        TwoFCHead={"out_channel": 128},
        MaskHead={"head": "MaskFeat", "roi_extractor": {**ROI_ALIGN, "resolution": 14}},
        MaskFeat={"num_convs": 2, "out_channel": 32},
        **TWO_STAGE_PARTS,
    ),
    "cascade_rcnn": detector(
        "CascadeRCNN",
        CascadeRCNN={**TWO_STAGES, "bbox_head": "CascadeHead"},
        CascadeHead={"head": "CascadeTwoFCHead", "roi_extractor": {**ROI_ALIGN, "resolution": 7}},
        CascadeTwoFCHead={"out_channel": 128},
        **TWO_STAGE_PARTS,
    ),
    "ppyolo_v2": detector(
        "YOLOv3",
        YOLOv3={"backbone": "ResNet", "neck": "PPYOLOPAN"},
        ResNet={**RESNET, "variant": "d", "return_idx": [1, 2, 3], "dcn_v2_stages": [3]},
        PPYOLOPAN={"spp": True, "conv_block_num": 1},
        YOLOv3Head={"iou_aware": True},
        BBoxPostProcess={
            "decode": {"name": "YOLOBox", "scale_x_y": 1.05},
            "nms": {"name": "MatrixNMS", "keep_top_k": 50, "background_label": -1},
        },
        open_size=False,
    ),
    "fcos": detector("FCOS", FCOSHead={"fcos_feat": {"name": "FCOSFeat", **TOWER}, "nms": NMS}, **ONE_STAGE_PARTS),
    "gfl": detector(
        "GFL",
        GFL={"backbone": "ResNet", "neck": "FPN"},
        GFLHead={"conv_feat": {"name": "FCOSFeat", **TOWER}, "feat_in_chan": 64, "nms": NMS},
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
            "seg_feat_channels": 64,
            "stacked_convs": 2,
            "kernel_out_channels": 32,
            "num_grids": [12, 10, 8, 6, 4],
            "mask_nms": {"name": "MaskMatrixNMS", "pre_nms_top_n": 50, "post_nms_top_n": 10},
        },
        SOLOv2MaskHead={"mid_channels": 32, "out_channels": 32},
        open_batch=False,
    ),
    "hrnet_pose": detector(
        "TopDownHRNet",
        TopDownHRNet={"width": 18, "num_joints": 17, "flip": False},
        HRNet={"return_idx": [0]},
    ),
}
