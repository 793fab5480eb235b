"""Models of PaddleSeg. They give scores rather than labels, as scores show a small error too."""

from typing import Any

from models.architectures.recipe import Recipe
from models.architectures.toolkits import import_alone


def segmenter(name: str, backbone: str | None = None, size: int = 64, **options: Any) -> Recipe:
    def build() -> Any:
        models = import_alone("paddleseg.models")
        parts = {"backbone": getattr(models.backbones, backbone)()} if backbone else {}
        return getattr(models, name)(num_classes=5, **parts, **options)

    return Recipe("segmentation", build, size, size)


RECIPES = {
    "segformer": segmenter("SegFormer", "MixVisionTransformer_B0", embedding_dim=256),
    "ocrnet_hrnet": segmenter("OCRNet", "HRNet_W18_Small_V1", backbone_indices=[0], ocr_mid_channels=128),
    "deeplab_v3p": segmenter("DeepLabV3P", "ResNet18_vd"),
    "pspnet": segmenter("PSPNet", "ResNet18_vd", pp_out_channels=128, enable_auxiliary_loss=False),
    "u2net": segmenter("U2Netp"),
    "fast_scnn": segmenter("FastSCNN", size=128, enable_auxiliary_loss=False),
    "topformer": segmenter("TopFormer", "TopTransformer_Tiny", size=128),
    "sfnet": segmenter("SFNet", "ResNet18_vd", backbone_indices=[0, 1, 2, 3]),
    "enet": segmenter("ENet"),
    "danet": segmenter("DANet", "ResNet18_vd", backbone_indices=[2, 3]),
}
