// What a report's page can do besides being read: its tables sort and can be copied, its figures can
// be saved, and whatever is wider than the window says so. The page is whole without it.
import { download, find, make, makeButton } from "./dom.js";

const PNG_DOTS_PER_MM = 300 / 25.4;
const FEWEST_ROWS_TO_SORT = 5;

// ---- Taking things out ----

/**
 * A spreadsheet must not compute a subject's name, so text is guarded as it is in the CSV.
 * @param {HTMLTableCellElement} cell
 */
function plainCell(cell) {
  const text = (cell.textContent ?? "").replace(/\s+/g, " ").trim();
  return cell.classList.contains("text") && /^[=+\-@]/.test(text) ? `'${text}` : text.replaceAll("−", "-");
}

/**
 * Copies as a table for a word processor, and with tabs for a spreadsheet. The caption goes along,
 * since it says whether the data are simulated.
 * @param {HTMLElement} figure
 * @param {HTMLTableElement} table
 */
function copyTable(figure, table) {
  const caption = find("figcaption", HTMLElement, figure).textContent ?? "";
  const rows = [...table.rows].map((row) => [...row.cells]);
  const lines = rows.map((cells) => cells.map((cell) => plainCell(cell) + "\t".repeat(cell.colSpan - 1)).join("\t"));
  const copy = make("table", {}, make("caption", {}, caption), ...rows.map((cells) => (
    make("tr", {}, ...cells.map((cell) => make("td", { colSpan: cell.colSpan }, plainCell(cell)))))));
  document.addEventListener("copy", (event) => {
    event.preventDefault();
    event.clipboardData?.setData("text/plain", [caption, ...lines, ""].join("\n"));
    event.clipboardData?.setData("text/html", copy.outerHTML);
  }, { once: true });
  // Unlike navigator.clipboard, this also works on a page that is served without HTTPS.
  return document.execCommand("copy");
}

/**
 * @param {HTMLImageElement} image
 * @param {string} name
 */
function savePng(image, name) {
  const width = Math.round(Number(image.dataset.mm) * PNG_DOTS_PER_MM);
  const canvas = make("canvas", { width, height: Math.round((width * image.naturalHeight) / image.naturalWidth) });
  const context = canvas.getContext("2d");
  if (context) {
    context.fillStyle = "#fff";
    context.fillRect(0, 0, canvas.width, canvas.height);
    context.drawImage(image, 0, 0, canvas.width, canvas.height);
    canvas.toBlob((png) => png && download(`${name}.png`, png));
  }
}

/** @param {HTMLElement} figure */
function addTools(figure) {
  const tools = find(".tools", HTMLElement, figure);
  const name = figure.id.replace(/^(table|figure)-/, "");
  const [table, image] = [figure.querySelector("table"), figure.querySelector("img")];
  if (table) {
    const copy = makeButton("Copy", () => {
      copy.textContent = copyTable(figure, table) ? "Copied" : "Select the table to copy it";
    });
    copy.onblur = () => copy.replaceChildren("Copy");
    tools.prepend(copy);
  } else if (image) {
    tools.append(make("a", { href: image.src, download: `${name}.svg` }, "SVG"), makeButton("PNG", () => savePng(image, name)));
  }
}

// ---- Sorting ----

const COLLATOR = new Intl.Collator("en", { numeric: true });

/**
 * A number has its value in data-value. One that is undefined comes last either way.
 * @param {HTMLTableCellElement} first
 * @param {HTMLTableCellElement} second
 * @param {number} direction
 */
function compareCells(first, second, direction) {
  if (first.classList.contains("text")) {
    return direction * COLLATOR.compare(first.textContent ?? "", second.textContent ?? "");
  }
  const [a, b] = [first, second].map((cell) => Number(cell.dataset.value ?? parseFloat(cell.textContent ?? "")));
  return Number(Number.isNaN(a)) - Number(Number.isNaN(b)) || direction * (a - b) || 0;
}

/**
 * Each click on a heading goes on from rising to falling to the order of the report.
 * @param {HTMLTableElement} table
 */
function makeSortable(table) {
  const body = table.tBodies[0];
  const original = [...body.rows];
  const headings = [...find("thead tr:last-child", HTMLTableRowElement, table).cells];
  headings.forEach((heading, column) => {
    const button = makeButton("", () => {
      const direction = heading.ariaSort === "ascending" ? -1 : heading.ariaSort ? 0 : 1;
      headings.forEach((each) => each.removeAttribute("aria-sort"));
      heading.ariaSort = direction > 0 ? "ascending" : direction ? "descending" : null;
      table.classList.toggle("sorted", direction !== 0);
      body.append(...[...original].sort((a, b) => direction && compareCells(a.cells[column], b.cells[column], direction)));
    });
    if (heading.textContent) {
      button.append(...heading.childNodes);
      heading.append(button);
    }
  });
}

// ---- What does not fit ----

/**
 * Labels stay in view as the rest scrolls, but only as many columns of them as leave it room.
 * @param {HTMLElement} box
 */
function pinLabels(box) {
  const labels = [...box.querySelector("tbody tr")?.querySelectorAll(".label") ?? []];
  let left = 0;
  labels.forEach((cell, column) => {
    const { width } = cell.getBoundingClientRect();
    box.style.setProperty(`--label-${column + 1}`, left + width < 0.6 * box.clientWidth ? `${left}px` : "auto");
    left += width;
  });
}

/** @param {HTMLElement} box */
function watchOverflow(box) {
  const sign = make("div", { className: "more", ariaHidden: "true" });
  const update = () => {
    const hidden = box.scrollWidth - box.clientWidth;
    const ways = [box.scrollLeft > 1 && "← more", box.scrollLeft < hidden - 1 && "more →"];
    sign.textContent = ways.filter(Boolean).join(" · ");
    box.classList.toggle("scrolled", Boolean(ways[0]));
    box.classList.toggle("cut", Boolean(ways[1]));
  };
  box.before(sign);
  box.addEventListener("scroll", update, { passive: true });
  const observer = new ResizeObserver(() => {
    pinLabels(box);
    update();
  });
  [box, ...box.children].forEach((element) => observer.observe(element));
}

/** Paper does not scroll, so a wide table is set smaller there. */
function fitToPaper() {
  const PAPER_PX = 680;
  for (const table of document.querySelectorAll("table")) {
    table.style.setProperty("--fit", String(Math.min(0.8, PAPER_PX / (table.offsetWidth || 1))));
  }
}

function startPage() {
  for (const figure of document.querySelectorAll("figure")) {
    const table = figure.querySelector("table");
    if (figure.id) {
      addTools(figure);
    }
    if (figure.id && table && table.tBodies[0].rows.length >= FEWEST_ROWS_TO_SORT) {
      makeSortable(table);
    }
  }
  document.querySelectorAll("div").forEach((box) => box.matches(".rows, .picture") && watchOverflow(box));
  fitToPaper();
}

startPage();
