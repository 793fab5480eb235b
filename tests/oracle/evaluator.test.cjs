const { holdToPaddle } = require('./judge/hold-to-paddle.cjs');

describe("the evaluator gives Paddle's answer", () => holdToPaddle('evaluator'));
