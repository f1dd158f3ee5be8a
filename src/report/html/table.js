/** Sorts and filters the table of results. The page reads without this. */
// biome-ignore lint/correctness/noUnusedVariables: the page that embeds this script calls it.
function enhanceTable() {
  /** @type {(id: string) => HTMLElement} */
  const byId = (id) => /** @type {HTMLElement} */ (document.getElementById(id));
  const filter = /** @type {HTMLInputElement} */ (byId("filter"));
  const concerns = /** @type {HTMLInputElement} */ (byId("concerns"));
  const column = /** @type {HTMLSelectElement} */ (byId("column"));
  const table = /** @type {HTMLTableElement} */ (document.querySelector("#results table"));
  const body = table.tBodies[0];
  const headers = [...table.rows[0].cells];
  const rows = [...body.rows];
  const page = rows.filter((row) => !row.hidden).length;
  const collator = new Intl.Collator("en", { numeric: true });
  let order = rows;
  let limit = page;
  /** @type {Map<HTMLTableRowElement, string[]>} */
  const texts = new Map();

  /** Letters that Unicode does not take apart into plain ones and an accent. @type {Record<string, string>} */
  const plain = {
    ł: "l", ø: "o", đ: "d", ð: "d", ħ: "h", ŧ: "t", ı: "i", ŋ: "n", ß: "ss", œ: "oe", æ: "ae", þ: "th", ς: "σ",
  };

  /** The words without case or accents, each after a space. @type {(text: string) => string} */
  const fold = (text) =>
    ` ${text.normalize("NFKD").toLowerCase()}`
      .replace(/\p{M}/gu, "")
      .replace(/\P{ASCII}/gu, (letter) => plain[letter] ?? letter)
      .replace(/[^\p{L}\p{N}]+/gu, " ");

  /** @type {(row: HTMLTableRowElement) => string} */
  const textOf = (row) => {
    const cells = texts.get(row) ?? Array.from(row.cells, (cell) => fold(cell.textContent ?? ""));
    texts.set(row, cells);
    return column.value ? cells[Number(column.value)] : cells.join("");
  };

  /** Only the rows on view are in the document, so that a long table stays quick. @type {(most?: number) => void} */
  const show = (most = limit) => {
    // Chinese, Japanese and Thai put no spaces between words, so there a match may start anywhere.
    const unspaced = /^ (?=[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Thai}])/u;
    const words = filter.value.split(/\s+/).map((word) => fold(word).replace(unspaced, "").trimEnd()).filter(Boolean);
    const matches = order.filter(
      (row) => (!concerns.checked || row.className) && words.every((word) => textOf(row).includes(word)),
    );
    const shown = document.createDocumentFragment();
    for (const row of matches.slice(0, most)) {
      row.hidden = false;
      shown.append(row);
    }
    byId("shown").textContent = `Showing ${shown.childElementCount} of ${matches.length}`;
    byId("more").hidden = shown.childElementCount === matches.length;
    body.replaceChildren(shown);
  };

  /** Empty cells go last, whichever way a column is sorted. @type {(place: number) => void} */
  const sort = (place) => {
    const sign = headers[place].ariaSort === "ascending" ? -1 : 1;
    for (const header of headers) header.ariaSort = null;
    headers[place].ariaSort = sign > 0 ? "ascending" : "descending";
    const isNumber = headers[place].classList.contains("number");
    const keyed = rows.map((row) => {
      const text = row.cells[place].textContent ?? "";
      return { row, text, number: Number.parseFloat(text.replace(">99.99", "99.999").replace(/^\D+/, "")) };
    });
    keyed.sort(
      (a, b) =>
        Number(!a.text) - Number(!b.text) ||
        sign * (isNumber ? a.number - b.number || 0 : collator.compare(a.text, b.text)),
    );
    order = keyed.map(({ row }) => row);
    show();
  };

  headers.forEach((header, place) => {
    const button = document.createElement("button");
    button.type = "button";
    button.append(...header.childNodes);
    header.append(button);
    header.addEventListener("click", () => sort(place));
  });
  byId("controls").addEventListener("input", () => {
    limit = page;
    show();
  });
  byId("more").addEventListener("click", () => {
    limit += 5 * page;
    show();
  });
  window.onbeforeprint = () => show(rows.length);
  window.onafterprint = () => show();
  // After Back, the browser fills in the controls again without telling anyone.
  window.onpageshow = () => setTimeout(() => show());
  byId("controls").hidden = false;
  show();
}
