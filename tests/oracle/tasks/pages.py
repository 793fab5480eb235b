# ruff: noqa: RUF001
"""Draws pages of text, and has the whole of PaddleOCR read them.

Usage: pages.py FONT DETECTOR RECOGNIZER CLASSIFIER OUT.json. The classifier may be empty.
"""

import json
import sys
from pathlib import Path
from typing import Any
from unittest.mock import patch

import numpy as np
from paddle import inference
from paddle.inference import create_predictor
from PIL import Image, ImageDraw, ImageFont

from tasks.case import paddleocr
from tasks.text import arguments

# A page is its size, its paper and ink, and its lines: each a text, its size, its center and its angle in degrees.
Line = tuple[str, int, int, int, int]
PAGES: dict[str, tuple[tuple[int, int], str, str, list[Line]]] = {
    "small": (
        (320, 96),
        "white",
        "black",
        [("Hello, 世界 2026", 28, 150, 26, 0), ("飞桨 on the web", 22, 170, 68, -5)],
    ),
    "receipt": (
        (480, 640),
        "#f4efe2",
        "#222222",
        [
            ("城南咖啡店", 40, 240, 60, 0),
            ("Order 10482", 22, 110, 140, 0),
            ("2026-03-14 09:26", 22, 360, 143, 0),
            ("拿铁（大杯）", 26, 120, 220, 0),
            ("32.00", 26, 400, 217, 0),
            ("Butter croissant", 26, 140, 280, 0),
            ("18.50", 26, 400, 280, 0),
            ("合计 Total: 50.50", 30, 240, 380, 0),
            ("谢谢惠顾，欢迎再次光临", 20, 240, 560, 0),
        ],
    ),
    "turned": (
        (700, 530),
        "white",
        "#102060",
        [
            ("A line that climbs uphill", 30, 220, 90, 12),
            ("这一行向下倾斜二十度", 28, 480, 220, -20),
            ("Steep at forty degrees", 24, 170, 330, 40),
            ("Reading downward", 26, 660, 380, -90),
            ("倒过来的文字 upside down", 28, 400, 480, 180),
        ],
    ),
    "long": (
        (1300, 300),
        "white",
        "black",
        [
            (
                "A fixed width should not lose the letters in the middle of a really long and well filled line",
                28,
                650,
                50,
                0,
            ),
            ("很长的一行中文也应该完整地读出来，既不丢字也不重复，无论识别模型的宽度是多少", 30, 650, 130, 0),
            ("Invoice 1100223344556677 for 10000 books, committee address: 88 Mississippi Street", 28, 650, 220, 1),
        ],
    ),
    "poster": (
        (1500, 2000),
        "#203040",
        "#f0e0a0",
        [
            ("春季音乐会", 200, 750, 400, 0),
            ("Spring Concert", 130, 750, 760, 0),
            ("四月十八日 晚上七点半", 80, 750, 1200, 4),
            ("Free entry for children under 12", 56, 750, 1700, 0),
        ],
    ),
    "blank": ((200, 150), "white", "black", []),
}


def draw(font_path: str, size: tuple[int, int], paper: str, ink: str, lines: list[Line]) -> Any:
    page = Image.new("RGB", size, paper)
    for text, height, x, y, angle in lines:
        layer = Image.new("L", size)
        ImageDraw.Draw(layer).text((x, y), text, 255, ImageFont.truetype(font_path, height), anchor="mm")
        page.paste(ink, mask=layer.rotate(angle, Image.Resampling.BICUBIC, center=(x, y)))
    return np.array(page)


def portable_predictor(config: Any) -> Any:
    # Paddle's fused attention needs AVX-512, and crashes on a processor without it.
    config.delete_pass("self_attention_fuse_pass")
    return create_predictor(config)


def main(font: str, detector: str, recognizer: str, classifier: str, out: str) -> None:
    system = paddleocr("tools.infer.predict_system")
    dictionary = Path(system.__file__).parents[2] / "ppocr/utils/ppocr_keys_v1.txt"
    folders = {"det_model_dir": detector, "rec_model_dir": recognizer, "cls_model_dir": classifier}
    settings = arguments(**folders, use_angle_cls=bool(classifier), rec_char_dict_path=str(dictionary))
    with patch.object(inference, "create_predictor", portable_predictor):
        read = system.TextSystem(settings)
    pages = {}
    for name, page in PAGES.items():
        rgb = draw(font, *page)
        Path(out).with_name(f"{name}.rgb").write_bytes(rgb.tobytes())
        boxes, texts, _ = read(rgb[:, :, ::-1].copy())
        lines = [{"text": text, "box": box.tolist()} for box, (text, _) in zip(boxes or [], texts or [], strict=True)]
        drawn = [text for text, *_ in page[3]]
        pages[name] = {"width": rgb.shape[1], "height": rgb.shape[0], "lines": lines, "drawn": drawn}
    Path(out).write_text(json.dumps({"dictionary": str(dictionary), "pages": pages}))


if __name__ == "__main__":
    main(*sys.argv[1:])
