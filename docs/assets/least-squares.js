// Points and a line to drag, with each squared residual drawn as a square.
play["least-squares"] = (figure, formulas) => {
  const SIZE = 10, STEP = 0.1, TILT_AT = 9.6, MIN_ARM = 0.5;
  const start = () => ({ x: [1, 2.5, 4, 5.5, 7, 8], y: [2.5, 2, 5.5, 4.5, 8, 7], beta0: 6, beta1: -0.1 });
  const state = start();
  const ticks = [0, 2, 4, 6, 8, 10];
  const chart = play.chart(figure, {
    label: "Six points, a line, and the square of each residual", height: 360,
    xTicks: ticks, yTicks: ticks, xTitle: "x", yTitle: "y",
  });

  const height = (x) => state.beta0 + state.beta1 * x;
  const inside = (y) => play.clamp(y, 0, SIZE);
  const best = () => ({ beta0: formulas.b0(state), beta1: formulas.b1(state) });
  const spread = () => new Set(state.x).size > 1;
  // No hand could land on the exact minimum, so a handle settles there from close by.
  const settle = (y, target, slack) => (Math.abs(y - target) < slack ? target : y);
  // Where the line leaves the chart, if that comes before the tilting handle's own place.
  const exit = () => {
    const x = state.beta1 ? (inside(height(TILT_AT)) - state.beta0) / state.beta1 : TILT_AT;
    return [play.clamp(x, formulas.xbar(state) + MIN_ARM, TILT_AT), inside(height(TILT_AT))];
  };

  const squares = state.x.map(() => play.draw(chart.area, "rect", { class: "square" }));
  const residuals = state.x.map(() => play.draw(chart.area, "path", { class: "residual" }));
  const line = play.draw(chart.area, "path", { class: "curve" });
  const handle = (kind, label, where, change, shown) =>
    play.handle(chart, { kind, label, where, shown, step: STEP, move: (...to) => (change(...to), update()) });
  const handles = [
    ...state.x.map((_, i) =>
      handle("point", `Point ${i + 1}`, () => [state.x[i], state.y[i]], (x, y) => {
        state.x[i] = Math.round(play.clamp(x, 0, SIZE - 1) / STEP) * STEP;
        state.y[i] = Math.round(inside(y) / STEP) * STEP;
      })),
    handle("lift", "Ring that lifts the line", () => [formulas.xbar(state), inside(height(formulas.xbar(state)))], (_, y, slack) => {
      state.beta0 += settle(inside(y), formulas.ybar(state), slack) - height(formulas.xbar(state));
    }),
    handle("tilt", "Ring that tilts the line", () => [TILT_AT, height(TILT_AT)], (x, y, slack) => {
      const pivot = formulas.xbar(state), level = height(pivot), arm = Math.max(x - pivot, MIN_ARM);
      state.beta1 = (settle(y, level + best().beta1 * arm, slack) - level) / arm;
      state.beta0 = level - state.beta1 * pivot;
    }, exit),
  ];

  function update() {
    state.x.forEach((x, i) => {
      const [from, to] = [chart.y(state.y[i]), chart.y(height(x))], side = Math.abs(from - to);
      const leftwards = (state.y[i] > height(x)) === (state.beta1 > 0); // on the side away from the line
      play.set(squares[i], { x: chart.x(x) - (leftwards ? side : 0), y: Math.min(from, to), width: side, height: side });
      play.set(residuals[i], { d: chart.path([[x, state.y[i]], [x, height(x)]]) });
    });
    play.set(line, { d: chart.path([[0, height(0)], [SIZE, height(SIZE)]]) });
    handles.forEach((redraw) => redraw());

    const slopes = { dD0: formulas.dD0(state), dD1: formulas.dD1(state) };
    const isZero = (name) => Math.abs(slopes[name]) < 1e-9;
    for (const name in slopes) figure.querySelector(`[data-show=${name}]`).classList.toggle("reached", isZero(name));
    figure.querySelector("[data-do=fit]").disabled = !spread();
    play.show(figure, {
      beta0: play.format(state.beta0), beta1: play.format(state.beta1), D: play.format(formulas.D(state)),
      dD0: play.format(slopes.dD0), dD1: play.format(slopes.dD1),
      advice: !spread() ? "Every x is the same, so no slope is better than another."
        : !isZero("dD0") ? `D falls if you ${slopes.dD0 > 0 ? "lower" : "raise"} the line by its middle ring.`
        : !isZero("dD1") ? `The height is right. Now ${slopes.dD1 > 0 ? "lower" : "raise"} the ring at the end.`
        : "Both derivatives are zero: this is the least-squares line.",
    });
  }

  figure.querySelector("[data-do=fit]").onclick = () => (Object.assign(state, best()), update());
  figure.querySelector("[data-do=reset]").onclick = () => (Object.assign(state, start()), update());
  update();
};
