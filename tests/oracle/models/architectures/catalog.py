"""Every architecture, by name. To print the names: python -m models.architectures.catalog [--smallest]."""

import sys

from models.architectures import classifiers, detectors, paddlex_models, segmenters, vision

CATALOG = {
    f"{prefix}_{name}": recipe
    for prefix, recipes in {
        "det": detectors.RECIPES,
        "paddlex": paddlex_models.RECIPES,
        "clas": classifiers.RECIPES,
        "seg": segmenters.RECIPES,
        "vision": vision.RECIPES,
    }.items()
    for name, recipe in recipes.items()
}

if __name__ == "__main__":
    print(*(name for name, recipe in CATALOG.items() if not (recipe.is_larger_variant and "--smallest" in sys.argv)))
