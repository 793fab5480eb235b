"""Exports vision models with seeded weights, each with both of PyTorch's exporters: python torch_models.py FOLDER."""

import sys
from pathlib import Path
from typing import Any

import torch
from torchvision import models

SIDE = 64


def small_vit() -> Any:
    model = models.VisionTransformer(SIDE, 16, num_layers=2, num_heads=4, hidden_dim=64, mlp_dim=128, num_classes=10)
    # It starts with a head of zeros.
    torch.nn.init.normal_(model.heads.head.weight, std=0.1)
    return model


def export(folder: Path) -> None:
    folder.mkdir(parents=True)
    makers = {"resnet18": models.resnet18, "mobilenet_v3": models.mobilenet_v3_small, "vit": small_vit}
    for name, make in makers.items():
        torch.manual_seed(0)
        model = make()
        # Without statistics that fit its weights, a deep network's answer hardly depends on its input.
        for layer in model.modules():
            if isinstance(layer, torch.nn.BatchNorm2d):
                layer.momentum = None
        with torch.no_grad():
            model.train()(torch.rand(8, 3, SIDE, SIDE) * 2 - 1)
        for exporter in ("script", "dynamo"):
            picture = torch.zeros(1, 3, SIDE, SIDE)
            path = folder / f"{name}-{exporter}.onnx"
            torch.onnx.export(model.eval(), (picture,), path, dynamo=exporter == "dynamo", external_data=False)


if __name__ == "__main__":
    export(Path(sys.argv[1]))
