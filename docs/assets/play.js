// What the figures to play with share. Each is called with its element and the formulas generated for it.
const play = {
  /** Adds an SVG element to `parent`. */
  draw(parent, tag, attributes = {}) {
    return play.set(parent.appendChild(document.createElementNS("http://www.w3.org/2000/svg", tag)), attributes);
  },

  set(element, { text, ...attributes }) {
    for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, value);
    if (text !== undefined) element.textContent = text;
    return element;
  },

  clamp: (value, low, high) => Math.min(high, Math.max(low, value)),

  /** A number for reading: a true minus sign, and never "−0.00". */
  format: (value, digits = 2) => value.toFixed(digits).replace(/^-(?=[0.]*$)/, "").replace("-", "−"),

  /** Writes each value into the places marked with its name. */
  show(figure, values) {
    for (const place of figure.querySelectorAll("[data-show]")) place.textContent = values[place.dataset.show];
  },

  /** Adds a chart whose ticks span its axes, and gives its scales and a layer clipped to them. */
  chart(figure, { label, height, xTicks, yTicks, xTitle, yTitle, yText = String }) {
    const [width, left, right, top, bottom] = [360, 44, 348, 12, height - 44];
    const svg = play.draw(figure.querySelector(".picture"), "svg", {
      viewBox: `0 0 ${width} ${height}`, role: "group", "aria-label": label,
    });
    const scale = (from, to, start, end) => (value) => start + ((value - from) * (end - start)) / (to - from);
    const x = scale(xTicks[0], xTicks.at(-1), left, right);
    const y = scale(yTicks[0], yTicks.at(-1), bottom, top);
    for (const tick of xTicks) {
      play.draw(svg, "line", { class: "grid", x1: x(tick), x2: x(tick), y1: top, y2: bottom });
      play.draw(svg, "text", { x: x(tick), y: bottom + 17, text: String(tick).replace("-", "−") });
    }
    for (const tick of yTicks) {
      play.draw(svg, "line", { class: "grid", x1: left, x2: right, y1: y(tick), y2: y(tick) });
      play.draw(svg, "text", { class: "end", x: left - 6, y: y(tick) + 4, text: yText(tick) });
    }
    play.draw(svg, "text", { x: (left + right) / 2, y: height - 8, text: xTitle });
    play.draw(svg, "text", { transform: `translate(11 ${(top + bottom) / 2}) rotate(-90)`, text: yTitle });
    const box = { x: left, y: top, width: right - left, height: bottom - top };
    return {
      svg, x, y,
      area: play.draw(svg, "svg", { ...box, viewBox: Object.values(box).join(" ") }),
      path: (points) => "M" + points.map(([across, up]) => `${x(across)} ${y(up)}`).join("L"),
      at(event) {
        const point = new DOMPoint(event.clientX, event.clientY).matrixTransform(svg.getScreenCTM().inverse());
        return [scale(left, right, xTicks[0], xTicks.at(-1))(point.x), scale(bottom, top, yTicks[0], yTicks.at(-1))(point.y)];
      },
    };
  },

  /** The handle nearest to a pointer, since their reaches overlap. */
  nearest(chart, { clientX, clientY }) {
    const distance = (handle) => {
      const { x, y, width, height } = handle.getBoundingClientRect();
      return Math.hypot(x + width / 2 - clientX, y + height / 2 - clientY);
    };
    return [...chart.svg.querySelectorAll(".handle")].sort((a, b) => distance(a) - distance(b))[0];
  },

  /**
   * Adds a handle for mouse, finger and arrow keys. `where` gives its place, and `shown` where to draw it.
   * `move` is told the place asked for, and how far from it the reader may have meant.
   */
  handle(chart, { kind, label, step, where, shown = where, move }) {
    const handle = play.draw(chart.svg, "g", { class: `handle ${kind}`, tabindex: 0, role: "application" });
    play.draw(handle, "circle", { class: "reach", r: 24 });
    play.draw(handle, "circle", { class: "mark", r: kind === "point" ? 5.5 : 7.5 });
    handle.addEventListener("pointerdown", (event) => play.nearest(chart, event).setPointerCapture(event.pointerId));
    handle.addEventListener("pointermove", (event) => {
      if (handle.hasPointerCapture(event.pointerId)) move(...chart.at(event), step * (event.pointerType === "touch" ? 3.5 : 1.5));
    });
    // Browsers ignore `touch-action` inside an SVG, and would scroll the page instead.
    handle.addEventListener("touchstart", (event) => event.preventDefault(), { passive: false });
    handle.addEventListener("keydown", (event) => {
      const arrow = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, 1], ArrowDown: [0, -1] }[event.key];
      if (!arrow) return;
      event.preventDefault();
      move(...where().map((value, axis) => value + arrow[axis] * step * (event.shiftKey ? 10 : 1)), 0.51 * step);
    });
    return function redraw() {
      const [x, y] = shown();
      play.set(handle, {
        transform: `translate(${chart.x(x)} ${chart.y(y)})`,
        "aria-label": `${label}, at ${play.format(x, 1)}, ${play.format(y, 1)}. The arrow keys move it.`,
      });
    };
  },
};

document.addEventListener("DOMContentLoaded", () => {
  for (const figure of document.querySelectorAll("[data-play]")) play[figure.dataset.play](figure, figure.formulas);
});
