// Lets a reader sort and filter each listing. The page is whole without it.

const MORE_ROWS = 250;
const collator = new Intl.Collator("en", { numeric: true });

/**
 * @param {HTMLTableRowElement[]} rows
 * @param {number} column
 * @param {boolean} hasFigures
 * @param {1 | -1} direction
 * @returns {HTMLTableRowElement[]} The rows in order. Those that lack the figure come last, either way.
 */
function sorted(rows, column, hasFigures, direction) {
  const keyed = rows.map((row) => {
    const cell = row.cells[column];
    return { row, text: cell?.textContent ?? "", amount: Number(cell?.dataset.amount ?? direction * Infinity) };
  });
  keyed.sort((a, b) => direction * (hasFigures ? a.amount - b.amount || 0 : collator.compare(a.text, b.text)));
  return keyed.map(({ row }) => row);
}

/** @type {Map<HTMLTableRowElement, string>} Reading 10,000 rows again would slow every key. */
const namesByRow = new Map();

/**
 * @param {HTMLTableRowElement} row
 * @param {string[]} words In lower case.
 * @returns {boolean} Whether each word is in one of the row's names.
 */
function matches(row, words) {
  const read = () => Array.from(row.querySelectorAll("td:not(.n)"), (cell) => cell.textContent.toLowerCase());
  const names = namesByRow.get(row) ?? read().join(" ");
  namesByRow.set(row, names);
  return words.every((word) => names.includes(word));
}

/** @param {Element} listing */
function enliven(listing) {
  const body = listing.querySelector("tbody");
  const search = listing.querySelector("search");
  const filter = listing.querySelector("input");
  const count = listing.querySelector("output");
  const more = listing.querySelector("button");
  if (!(body && search && filter && count && more)) return;

  let rows = [...listing.querySelectorAll("tr")].slice(1);
  let most = body.rows.length;
  const show = () => {
    const words = filter.value.toLowerCase().match(/\S+/g);
    const found = words ? rows.filter((row) => matches(row, words)) : rows;
    body.replaceChildren(...found.slice(0, most));
    count.value = `Showing ${body.rows.length.toLocaleString("en")} of ${found.length.toLocaleString("en")}`;
    more.hidden = found.length <= most;
  };

  const headings = [...listing.querySelectorAll("th")];
  for (const heading of headings) {
    const button = document.createElement("button");
    button.append(...heading.childNodes);
    heading.append(button);
    button.addEventListener("click", () => {
      const hasFigures = heading.matches(".n");
      const descends = heading.ariaSort ? heading.ariaSort === "ascending" : hasFigures;
      for (const other of headings) other.ariaSort = null;
      heading.ariaSort = descends ? "descending" : "ascending";
      rows = sorted(rows, heading.cellIndex, hasFigures, descends ? -1 : 1);
      show();
    });
  }
  filter.addEventListener("input", show);
  more.addEventListener("click", () => {
    most += MORE_ROWS;
    show();
  });

  for (const withoutScript of listing.querySelectorAll(".rest, .fold")) withoutScript.remove();
  search.hidden = false;
  show();
}

for (const listing of document.querySelectorAll(".listing")) enliven(listing);
