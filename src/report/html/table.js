// Sorts and filters the table of results. The page reads without this.
(() => {
  /** @type {(id: string) => HTMLElement} */
  const byId = (id) => /** @type {HTMLElement} */ (document.getElementById(id));
  const filter = /** @type {HTMLInputElement} */ (byId("filter"));
  const concerns = /** @type {HTMLInputElement} */ (byId("concerns"));
  const table = /** @type {HTMLTableElement} */ (document.querySelector("#results table"));
  const body = table.tBodies[0];
  const headers = [...table.rows[0].cells];
  const rows = [...body.rows];
  const page = rows.filter((row) => !row.hidden).length;
  const collator = new Intl.Collator("en", { numeric: true });
  let order = rows;
  let limit = page;
  /** @type {Map<HTMLTableRowElement, string>} */
  const texts = new Map();

  /** @type {(row: HTMLTableRowElement) => string} */
  const textOf = (row) => {
    const text = texts.get(row) ?? Array.from(row.cells, (cell) => cell.textContent).join(" ").toLowerCase();
    texts.set(row, text);
    return text;
  };

  /** Only the rows on view are in the document, so that a long table stays quick. @type {() => void} */
  const show = () => {
    const words = filter.value.toLowerCase().split(/\s+/).filter(Boolean);
    const matches = order.filter(
      (row) => (!concerns.checked || row.className) && words.every((word) => textOf(row).includes(word)),
    );
    const shown = matches.slice(0, limit);
    for (const row of shown) row.hidden = false;
    body.replaceChildren(...shown);
    byId("shown").textContent = `Showing ${shown.length} of ${matches.length}`;
    byId("more").hidden = shown.length === matches.length;
  };

  /** Empty cells go last, whichever way a column is sorted. @type {(column: number) => void} */
  const sort = (column) => {
    const sign = headers[column].ariaSort === "ascending" ? -1 : 1;
    for (const header of headers) header.ariaSort = null;
    headers[column].ariaSort = sign > 0 ? "ascending" : "descending";
    const isNumber = column >= headers.length - 7 && column < headers.length - 3;
    const keyed = rows.map((row) => {
      const text = row.cells[column].textContent ?? "";
      return { row, text, number: Number.parseFloat(text.replace(">99.99", "99.999")) };
    });
    keyed.sort(
      (a, b) =>
        Number(!a.text) - Number(!b.text) ||
        sign * (isNumber ? a.number - b.number || 0 : collator.compare(a.text, b.text)),
    );
    order = keyed.map(({ row }) => row);
    show();
  };

  headers.forEach((header, column) => {
    const button = document.createElement("button");
    button.type = "button";
    button.append(...header.childNodes);
    header.append(button);
    header.addEventListener("click", () => sort(column));
  });
  byId("controls").addEventListener("input", () => {
    limit = page;
    show();
  });
  byId("more").addEventListener("click", () => {
    limit += 5 * page;
    show();
  });
  byId("controls").hidden = false;
  show();
})();
