"""Models of PaddleX, which holds the definitions of PaddleOCR's networks too."""

import sys
from types import SimpleNamespace
from typing import Any
from unittest.mock import MagicMock

import paddle

from models.architectures.recipe import Recipe
from models.architectures.toolkits import import_alone

MODELS = "paddlex.inference.models"


class Config:
    def __init__(self, **settings: Any) -> None:
        self.__dict__.update(settings)


class Model(paddle.nn.Layer):
    def __init__(self, config: Config) -> None:
        super().__init__()
        self.config = config


def definitions(task: str, module: str) -> Any:
    """The real base classes download and load checkpoints, and import most of PaddleX for that."""
    bases = SimpleNamespace(
        PretrainedConfig=Config, PretrainedModel=Model, BatchNormHFStateDictMixin=type("Mixin", (), {})
    )
    stand_ins: dict[str, Any] = {
        f"{MODELS}.common.transformers.transformers": bases,
        "paddlex.inference.utils.benchmark": MagicMock(),
    }
    sys.modules.update(stand_ins)
    for package in ("common.transformers.activations", "image_classification.modeling._config"):
        import_alone(f"{MODELS}.{package}")
    return import_alone(f"{MODELS}.{task}.modeling.{module}")


def ocr_model(task: str, module: str, name: str, **settings: Any) -> Any:
    """The model's own `forward` takes and gives NumPy arrays, which cannot be exported."""
    model_class = getattr(definitions(task, module), name)
    model = model_class(model_class.config_class(**settings))
    return paddle.nn.Sequential(model.model, model.head)


class RealTimeDetr(paddle.nn.Layer):
    def __init__(self) -> None:
        super().__init__()
        module = definitions("object_detection", "rt_detr")
        self.detr = module.RTDETR(module.RTDETRConfig(decoder_layers=2, num_queries=50, num_labels=4))

    def forward(self, image: Any, im_shape: Any, scale_factor: Any) -> Any:
        decoded = self.detr.model(image)
        last_layer = (decoded["intermediate_reference_points"][:, -1], decoded["intermediate_logits"][:, -1])
        return self.detr.post_process(last_layer, im_shape, scale_factor, None)


RECIPES = {
    "rt_detr": Recipe(
        "detection",
        RealTimeDetr,
        128,
        128,
        open_size=False,
        further_inputs=("im_shape", "scale_factor"),
        is_chaotic=True,
    ),
    "ppocr_v6_det": Recipe("ocr", lambda: ocr_model("text_detection", "pp_ocrv6_small_det", "PPOCRV6SmallDet")),
    "ppocr_v6_rec": Recipe(
        "ocr",
        lambda: ocr_model("text_recognition", "pp_ocrv6_small_rec", "PPOCRV6SmallRec", head_out_channels=100),
        48,
        96,
        open_size=False,
    ),
}
