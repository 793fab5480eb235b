"""Small changes to the installed toolkits, without which today's Paddle cannot export some of their models."""

import importlib.util
import re
from pathlib import Path

# The last PaddleDetection on PyPI expects one element of a vector to be a vector. Since Paddle 2.5 it is 0-D.
CHANGES = {
    "ppdet/modeling/proposal_generator/rpn_head.py": [
        (r"(paddle\.shape\(topk_rois\))\[0\]", r"\1[0:1]"),
        (r"paddle\.slice\((paddle\.shape\(im_shape\)), \[0\], \[0\], \[1\]\)", r"\1[0]"),
    ],
    "ppdet/modeling/heads/cascade_head.py": [(r"(paddle\.shape\(r\))\[0\]", r"\1[0:1]")],
    "ppdet/modeling/heads/solov2_head.py": [
        (r"(cast\(paddle\.shape\(\w+\))\[0\]", r"\1[0:1]"),
        (r"(im_shape\[\d\], 'int32'\))\[0\]", r"\1"),
    ],
    "ppdet/modeling/heads/mask_head.py": [(r"paddle\.shape\(index\),", "num_masks,")],
    "ppdet/modeling/layers.py": [(r"(paddle\.shape\(cate_scores\))\[0\]", r"\1[0:1]")],
    "ppdet/modeling/post_process.py": [
        (r"bbox_num_i = bbox_num\[i\]", "bbox_num_i = bbox_num[i:i + 1]"),
        (r"concat(\(\[scale_x, scale_y, scale_x, scale_y\]\))", r"stack\1"),
    ],
    # The permutation lacks its last axis, which only eager mode forgives.
    "paddlex/inference/models/object_detection/modeling/rt_detr.py": [
        (r"(level_id\]\s+\.transpose\(\[0, 2, 1, 3)\]", r"\1, 4]"),
    ],
}


def mend(package: str) -> None:
    """Changes the files themselves, as Paddle's exporter reads the source. Mending twice changes nothing."""
    spec = importlib.util.find_spec(package)
    if not spec or not spec.origin:
        raise ModuleNotFoundError(package)
    for name, changes in CHANGES.items():
        if name.startswith(f"{package}/"):
            path = Path(spec.origin).parents[1] / name
            mended = source = path.read_text()
            for pattern, replacement in changes:
                mended = re.sub(pattern, replacement, mended)
            if mended != source:
                path.write_text(mended)
