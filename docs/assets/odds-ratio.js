// A logistic curve, and the odds ratio and risk ratio of a step from x = 0 to x = 1.
play["odds-ratio"] = (figure, formulas) => {
  const sliders = [...figure.querySelectorAll("input[type=range]")];
  const grid = (from, to) => Array.from({ length: 121 }, (_, i) => from + ((to - from) * i) / 120);
  const risks = play.chart(figure, {
    label: "The logistic curve, with the risks at x = 0 and x = 1", height: 200,
    xTicks: [-3, -2, -1, 0, 1, 2, 3, 4], yTicks: [0, 0.25, 0.5, 0.75, 1], xTitle: "x", yTitle: "risk",
  });
  const ratios = play.chart(figure, {
    label: "The odds ratio and the risk ratio at every intercept", height: 200,
    xTicks: [-8, -6, -4, -2, 0, 2, 4], yTicks: [-2, -1, 0, 1, 2], xTitle: "intercept β₀", yTitle: "ratio",
    yText: (power) => (power < 0 ? `1/${5 ** -power}` : 5 ** power),
  });
  const power = (ratio) => Math.log(ratio) / Math.log(5);

  const curve = play.draw(risks.area, "path", { class: "curve" });
  const stems = play.draw(risks.area, "path", { class: "residual" });
  const lines = { OR: play.draw(ratios.area, "path", { class: "curve" }), RR: play.draw(ratios.area, "path", { class: "curve second" }) };
  const marker = (chart, kind) => {
    const dot = play.draw(chart.svg, "circle", { class: `dot ${kind}`, r: 4.5 });
    const name = play.draw(chart.svg, "text", { class: `name ${kind}` });
    return (x, y, text, [across, down]) => {
      play.set(dot, { cx: chart.x(x), cy: chart.y(y) });
      play.set(name, { x: chart.x(x) + across, y: chart.y(y) + down, text });
    };
  };
  const marks = { p0: marker(risks, ""), p1: marker(risks, ""), OR: marker(ratios, "first"), RR: marker(ratios, "second") };

  function update() {
    const state = Object.fromEntries(sliders.map((slider) => [slider.name, slider.valueAsNumber]));
    const [p0, p1, OR, RR] = ["p0", "p1", "OR", "RR"].map((name) => formulas[name](state));
    play.set(curve, { d: risks.path(grid(-3, 4).map((x) => [x, formulas.p({ ...state, x })])) });
    play.set(stems, { d: risks.path([[0, 0], [0, p0]]) + risks.path([[1, 0], [1, p1]]) });
    for (const name in lines) {
      play.set(lines[name], { d: ratios.path(grid(-8, 4).map((beta0) => [beta0, power(formulas[name]({ ...state, beta0 }))])) });
    }
    const [above, below] = [-9, 18];
    marks.p0(0, p0, "p₀", [-12, p0 > 0.85 ? below : above]);
    marks.p1(1, p1, "p₁", [-12, p1 > 0.85 ? below : above]);
    marks.OR(state.beta0, power(OR), "OR", [0, OR >= 1 ? above : below]);
    marks.RR(state.beta0, power(RR), "RR", [0, OR >= 1 ? below : above]);
    const gap = Math.max(OR / RR, RR / OR);
    play.show(figure, {
      beta0: play.format(state.beta0, 1), beta1: play.format(state.beta1, 1),
      p0: play.format(p0, 4), p1: play.format(p1, 4), OR: play.format(OR), RR: play.format(RR),
      advice: state.beta1 === 0 ? "With no effect, both ratios are 1."
        : gap < 1.1 ? "The two ratios are within 10% of each other."
        : `Read as a risk ratio, the odds ratio overstates the effect ${play.format(gap, 1)} times.`,
    });
  }

  figure.addEventListener("input", update);
  // After Back, the browser puts the sliders where they were, and sends no event for it.
  addEventListener("pageshow", () => setTimeout(update));
  update();
};
