"""Models of PaddleClas. Transformers keep the one size that they were made for, as in the toolkit's own export."""

from typing import Any

from models.architectures.recipe import Recipe
from models.architectures.toolkits import import_alone


def classifier(path: str, fixed_size: tuple[int, int] | None = None, is_chaotic: bool = False) -> Recipe:
    def build() -> Any:
        module, name = path.rsplit(".", 1)
        return getattr(import_alone(f"paddleclas.ppcls.arch.backbone.{module}"), name)()

    return Recipe(
        "classification", build, *(fixed_size or (96, 96)), open_size=fixed_size is None, is_chaotic=is_chaotic
    )


RECIPES = {
    "vit": classifier("model_zoo.distilled_vision_transformer.DeiT_tiny_patch16_224", (224, 224)),
    "swin": classifier("legendary_models.swin_transformer.SwinTransformer_tiny_patch4_window7_224", (224, 224)),
    "convnext": classifier("model_zoo.convnext.ConvNeXt_tiny"),
    "svtr": classifier("model_zoo.svtrnet.SVTR_tiny", (48, 320)),
    "levit": classifier("model_zoo.levit.LeViT_128S", (224, 224), is_chaotic=True),
    "mobilevit": classifier("model_zoo.mobilevit.MobileViT_XXS", (128, 128)),
    "mobilevit_v2": classifier("model_zoo.mobilevit_v2.MobileViTV2_x0_5", (128, 128)),
    "pvt_v2": classifier("model_zoo.pvt_v2.PVT_V2_B0", (224, 224)),
    "tnt": classifier("model_zoo.tnt.TNT_small", (224, 224)),
    "efficientnet": classifier("model_zoo.efficientnet.EfficientNetB0", (224, 224)),
    "ghostnet": classifier("model_zoo.ghostnet.GhostNet_x0_5"),
    "rednet": classifier("model_zoo.rednet.RedNet26", (96, 96)),
    "resnest": classifier("model_zoo.resnest.ResNeSt50_fast_1s1x64d"),
    "micronet": classifier("model_zoo.micronet.MicroNet_M0", (96, 96), is_chaotic=True),
    "fasternet": classifier("model_zoo.fasternet.FasterNet_T0"),
}
