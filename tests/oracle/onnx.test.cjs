const { holdToPaddle } = require('./judge/hold-to-paddle.cjs');

describe("the ONNX output gives Paddle's answer in ONNX Runtime Web", () => holdToPaddle('onnx'));
