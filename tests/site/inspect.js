// Looks over a page with everything unfolded. Each check lists what it finds at fault.
(check) => {
  document.querySelectorAll("details").forEach((details) => (details.open = true));
  const texts = [];
  for (const walker = document.createTreeWalker(document.body, NodeFilter.SHOW_TEXT); walker.nextNode(); ) {
    const { data, parentElement: parent } = walker.currentNode;
    if (data.trim() && parent.checkVisibility({ opacityProperty: true, visibilityProperty: true })) texts.push({ text: data.trim(), parent });
  }
  const lineage = (element) => (element ? [element, ...lineage(element.parentElement)] : []);

  // Painting lets the browser read any colour syntax, and blend the translucent ones.
  const canvas = new OffscreenCanvas(1, 1).getContext("2d", { willReadFrequently: true });
  const once = (find, key = (each) => each, known = new Map()) => (each) => {
    if (!known.has(key(each))) known.set(key(each), find(each));
    return known.get(key(each));
  };
  const luminance = once((layers) => {
    for (const colour of ["white", ...layers]) (canvas.fillStyle = colour), canvas.fillRect(0, 0, 1, 1);
    const [r, g, b] = [...canvas.getImageData(0, 0, 1, 1).data]
      .map((value) => value / 255)
      .map((value) => (value <= 0.04045 ? value / 12.92 : ((value + 0.055) / 1.055) ** 2.4));
    return 0.2126 * r + 0.7152 * g + 0.0722 * b;
  }, String);
  const backgrounds = once((element) => (element ? [...backgrounds(element.parentElement), getComputedStyle(element).backgroundColor].filter((colour) => colour !== "rgba(0, 0, 0, 0)") : []));
  const contrast = (element) => {
    const behind = backgrounds(element);
    const ink = getComputedStyle(element)[element instanceof SVGElement ? "fill" : "color"];
    const levels = [luminance(behind), luminance([...behind, ink])];
    return (Math.max(...levels) + 0.05) / (Math.min(...levels) + 0.05);
  };

  const scrolls = (element) => ["auto", "scroll"].includes(getComputedStyle(element).overflowX);
  const checks = {
    // LaTeX commands, and the marks of maths, inline values, directives or links that were left as typed.
    source: () => texts
      .filter(({ text, parent }) => !parent.closest("pre, code") && /\\[a-zA-Z(\[]|\$\S.*\$|\$\$|\{\{|^:::|\]\[/.test(text))
      .map(({ text }) => text),
    // What Python returns from a plotting call, and NumPy's wrappers.
    stray: () => texts.filter(({ text, parent }) => parent.closest(".output") && /Text\(|<Axes|<matplotlib| at 0x|np\.\w+\d+\(/.test(text)).map(({ text }) => text),
    small: () => texts
      .filter(({ parent }) => parent.closest("article") && !parent.closest("math, sub, sup, svg") && parseFloat(getComputedStyle(parent).fontSize) < 11)
      .map(({ text, parent }) => `${getComputedStyle(parent).fontSize}: ${text.slice(0, 80)}`),
    // On paper, what would have scrolled is lost. So is light ink, since backgrounds are left out.
    paper: () => [
      ...[...document.querySelectorAll("article :not(math, math *, svg *, textarea)")]
        .filter((element) => scrolls(element) && element.scrollWidth > element.clientWidth + 2)
        .map((element) => `cut: ${element.textContent.slice(0, 80)}`),
      ...texts.filter(({ parent }) => luminance([getComputedStyle(parent).color]) > 0.19).map(({ text }) => `pale: ${text}`),
      ...[...document.querySelectorAll("article img")].filter((image) => getComputedStyle(image).filter !== "none").map(({ alt }) => `inverted: ${alt}`),
    ],
    // WCAG's level AA for body text.
    contrast: () => texts
      .filter(({ parent }) => !parent.closest(".md-skip, .md-search") && contrast(parent) < 4.5)
      .map(({ text, parent }) => `${contrast(parent).toFixed(1)}: ${text}`),
    // Code and tables may scroll sideways. Nothing else may pass the edge, and a formula must fit whole.
    overflow: () => [...document.querySelectorAll("article *")]
      .filter((element) => element.checkVisibility() && !element.closest("svg svg"))
      .filter((element) => element.matches("div.maths")
        ? element.scrollWidth > element.clientWidth + 2
        : element.getBoundingClientRect().right > innerWidth + 1 && !lineage(element.parentElement).some(scrolls))
      .map((element) => `${element.localName}: ${element.textContent.slice(0, 80)}`),
  };
  return [...new Set(checks[check]())];
}
