"""The models of paddle.vision, the smallest of each family first."""

from functools import partial

import paddle

from models.architectures.recipe import Recipe

FAMILIES = [
    "alexnet",
    "densenet121 densenet161 densenet169 densenet201 densenet264",
    "googlenet",
    "inception_v3",
    "mobilenet_v1",
    "mobilenet_v2",
    "mobilenet_v3_small mobilenet_v3_large",
    "resnet18 resnet34 resnet50 resnet101 resnet152",
    "resnext50_32x4d resnext50_64x4d resnext101_32x4d resnext101_64x4d resnext152_32x4d resnext152_64x4d",
    "shufflenet_v2_x0_25 shufflenet_v2_x0_33 shufflenet_v2_x0_5 shufflenet_v2_x1_0 shufflenet_v2_x1_5 "
    "shufflenet_v2_x2_0 shufflenet_v2_swish",
    "squeezenet1_1 squeezenet1_0",
    "vgg11 vgg13 vgg16 vgg19",
    "wide_resnet50_2 wide_resnet101_2",
]
# These flatten a map of one size into a linear layer, or reshape by a size that must be known.
FIXED_SIZES = {"alexnet": 224, "googlenet": 224, "shufflenet": 96}


def recipe_of(name: str, is_larger_variant: bool) -> Recipe:
    fixed_size = FIXED_SIZES.get(name.split("_")[0])
    return Recipe(
        "classification",
        partial(getattr(paddle.vision.models, name), num_classes=100),
        height=fixed_size or 96,
        width=fixed_size or 96,
        open_size=fixed_size is None,
        is_chaotic=name == "inception_v3",
        is_larger_variant=is_larger_variant,
    )


RECIPES = {
    "lenet": Recipe("classification", paddle.vision.models.LeNet, 28, 28, channels=1, open_size=False),
    **{name: recipe_of(name, place > 0) for family in FAMILIES for place, name in enumerate(family.split())},
}
