const { holdToPaddle } = require('./judge/hold-to-paddle.cjs');
const { ENGINES } = require('./judge/judge.cjs');

describe.each(ENGINES)("%s gives Paddle's answer", (target) => holdToPaddle(target));
