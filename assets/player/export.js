// A panel as an SVG or PNG file, just as it is on screen.

const PNG_SCALE = 3, MARGIN = 6;

function save(href, download) {
  Object.assign(document.createElement("a"), { href, download }).click();
}

// What viz/picture.py packed into a file.
async function unpacked(text) {
  const packed = new Blob([bytesOf(text)]).stream();
  return new Response(packed.pipeThrough(new DecompressionStream("gzip"))).blob();
}

// An image can't fetch the page's font, so it carries it.
async function embeddedFont(families) {
  const faces = [...document.styleSheets]
    .flatMap((sheet) => [...sheet.cssRules])
    .filter((rule) => rule instanceof CSSFontFaceRule && families.includes(rule.style.fontFamily) && rule.style.fontStyle !== "italic");
  const rules = faces.map(async ({ cssText, parentStyleSheet }) => {
    const [, path] = cssText.match(/url\("(.*?)"\)/);
    const response = await fetch(new URL(path, parentStyleSheet.href ?? document.baseURI)), reader = new FileReader();
    reader.readAsDataURL(await response.blob());
    await new Promise((done) => (reader.onload = done));
    return cssText.replace(path, reader.result);
  });
  return (await Promise.all(rules)).join("\n");
}

// Copies a panel into an SVG, with its figure's corner at `left` and `top`.
function addPanel(page, { plot, layer, title, theme }, left, top) {
  const heading = { x: left, y: top - 7 * theme.zoom, fill: theme.ink, "font-size": 14 * theme.zoom, "font-weight": 600 };
  svg("text", page, heading).textContent = title.textContent;
  svg("g", page, { transform: `translate(${left} ${top})` }).append(copyOfFigure(plot), ...layer.cloneNode(true).children);
  page.querySelectorAll(".reach").forEach((element) => element.remove());
}

const sourceOf = (page) => `data:image/svg+xml,${encodeURIComponent(new XMLSerializer().serializeToString(page))}`;

async function exportPanel(panel, format) {
  const { plot, layer, title, theme } = panel;
  const box = plot.getBoundingClientRect(), top = 24 * theme.zoom;
  // Labels may reach beyond their panel.
  const labels = [...layer.querySelectorAll("text")].map((label) => label.getBoundingClientRect()).filter((label) => label.width);
  const left = MARGIN + Math.ceil(Math.max(0, ...labels.map((label) => box.left - label.left)));
  const width = left + MARGIN + Math.ceil(Math.max(box.width, title.scrollWidth, ...labels.map((label) => label.right - box.left)));
  const height = top + Math.ceil(Math.max(box.height, ...labels.map((label) => label.bottom - box.top)));
  const page = svg("svg", new DocumentFragment(), { width, height, "font-family": theme.font });
  svg("rect", page, { width: "100%", height: "100%", fill: theme.paper });
  addPanel(page, panel, left, top);
  svg("style", page).textContent = await embeddedFont(theme.font);

  const source = sourceOf(page);
  const name = title.textContent.replace(/[^\p{L}\p{N}]+/gu, "-").toLowerCase() || "figure";
  if (format === "SVG") return save(source, `${name}.svg`);
  const image = Object.assign(new Image(), { src: source });
  await image.decode();
  const canvas = Object.assign(document.createElement("canvas"), { width: PNG_SCALE * image.width, height: PNG_SCALE * image.height });
  canvas.getContext("2d").drawImage(image, 0, 0, canvas.width, canvas.height);
  save(canvas.toDataURL(), `${name}.png`);
}
