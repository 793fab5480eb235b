const { holdToPaddle } = require('./judge/hold-to-paddle.cjs');

// The browser is slow, so it gets the first program of each recipe. `npm run oracle -- judge` gives it all of them.
describe("the Paddle.js output gives Paddle's answer", () => holdToPaddle('paddlejs', ([first]) => [first]));
