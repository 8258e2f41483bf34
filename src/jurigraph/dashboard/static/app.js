const COLOURS = ["#1d4e89", "#d97706", "#15803d", "#9d174d", "#6d28d9", "#0891b2", "#57534e", "#b91c1c"];
const busy = document.getElementById("busy");
const each = (selector, action) => document.querySelectorAll(selector).forEach(action);

addEventListener("submit", () => (busy.hidden = false));
addEventListener("pageshow", () => (busy.hidden = true));
each("select[data-submit]", (select) => select.addEventListener("change", () => select.form.requestSubmit()));

each(".chart", async (chart) => {
  try {
    const figure = await (await fetch(chart.dataset.url)).json();
    if (figure.error || !figure.data.length) throw new Error(figure.error || "No data for this choice.");
    chart.replaceChildren();
    const style = { height: 310, margin: { t: 10, r: 10, b: 40, l: 40 }, colorway: COLOURS, font: { family: "sans-serif" } };
    await Plotly.newPlot(chart, figure.data, { ...style, ...figure.layout }, { displayModeBar: false, responsive: true });
  } catch (error) {
    chart.replaceChildren(Object.assign(document.createElement("p"), { className: "empty", textContent: error.message }));
  }
});

each("[data-image]", (button) =>
  button.addEventListener("click", () => {
    const chart = button.closest(".card").querySelector(".js-plotly-plot");
    const network = button.closest(".card").querySelector(".network");
    const format = button.dataset.image;
    if (chart) {
      const size = { width: 800, height: Math.max(450, chart.clientHeight), scale: format === "png" ? 3 : 1 };
      Plotly.downloadImage(chart, { format, filename: chart.dataset.name, ...size });
    } else if (network) {
      const href = URL.createObjectURL(new Blob([new XMLSerializer().serializeToString(network)], { type: "image/svg+xml" }));
      Object.assign(document.createElement("a"), { href, download: "network.svg" }).click();
    }
  }),
);

// Drag to pan; pinch, or the wheel with Ctrl, to zoom.
each(".network", (network) => {
  const box = network.viewBox.baseVal;
  network.addEventListener("pointermove", (event) => {
    if (!event.buttons) return;
    box.x -= (event.movementX * box.width) / network.clientWidth;
    box.y -= (event.movementY * box.width) / network.clientWidth;
  });
  network.addEventListener("wheel", (event) => {
    if (!event.ctrlKey) return;
    event.preventDefault();
    const factor = event.deltaY > 0 ? 1.1 : 0.9;
    box.x += (box.width * (1 - factor)) / 2;
    box.y += (box.height * (1 - factor)) / 2;
    box.width *= factor;
    box.height *= factor;
  });
});
