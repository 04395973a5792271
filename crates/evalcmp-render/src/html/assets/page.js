// Filters, sorts and opens the table of changed checks. The fragment of the URL holds the state, as in
// `#kind=regressed&sort=change&finding=f3`. The only markup that the script parses is that of the page's own
// `noscript` elements.
"use strict";

/** The number of rows that are displayed at first. The style sheet hides the others while the page loads. */
const INITIAL_ROW_LIMIT = 100;
/** The value of the `sort` parameter for each column. A leading `-` reverses the order. */
const SORT_NAMES = ["severity", "name", "baseline", "current", "change", "note"];
const FINDING_ID_PATTERN = /^f\d+$/;
/** Parsing in the background starts this long after the load, so that it does not delay the first complete frame. */
const BACKGROUND_START_MILLISECONDS = 300;
const BACKGROUND_DELAY_MILLISECONDS = 20;

/** @typedef {HTMLInputElement | HTMLSelectElement} Filter */

/**
 * @template {HTMLElement} T
 * @param {string} id
 * @param {new () => T} type
 * @returns {T}
 */
function getElement(id, type) {
  const element = document.getElementById(id);
  if (!(element instanceof type)) throw new TypeError(`the page has no ${type.name} with the id ${id}`);
  return element;
}

/**
 * Parses a fragment, which is a list of parameters or the id of a finding or a section.
 * @param {string} fragment
 */
function parseState(fragment) {
  const text = fragment.replace(/^#/, "");
  if (!text || text.includes("=")) return new URLSearchParams(text);
  return new URLSearchParams({ [FINDING_ID_PATTERN.test(text) ? "finding" : "section"]: text });
}

/**
 * Formats a lone finding or section as its id, which also works without the script.
 * @param {URLSearchParams} state
 */
function formatState(state) {
  const targetId = state.get("finding") ?? state.get("section");
  return `#${state.size === 1 && targetId ? targetId : state}`;
}

/**
 * Returns the text of a cell without the details of its finding.
 * @param {HTMLTableCellElement} cell
 */
function getCellText(cell) {
  return (cell.querySelector("summary") ?? cell).textContent ?? "";
}

/**
 * Returns what `row` is sorted by, or `null` for a row that goes last in both directions.
 * @param {HTMLTableRowElement} row
 * @param {string} sortName
 * @param {number} severityRank
 * @returns {number | string | null}
 */
function getSortKey(row, sortName, severityRank) {
  if (sortName === "severity") return severityRank;
  if (sortName === "change") return row.dataset.gain ? Number(row.dataset.gain) : null;
  const text = getCellText(row.cells[SORT_NAMES.indexOf(sortName)]);
  if (sortName === "name" || sortName === "note") return text || null;
  const result = /^(-?[\d.]+(?:e-?\d+)?)(?:\/(\d+))?/.exec(text);
  return result && Number(result[1]) / (Number(result[2]) || 1);
}

/**
 * Makes `rows` the children of `body`. A row that is already in position stays attached, and keeps its layout.
 * @param {HTMLTableSectionElement} body
 * @param {HTMLTableRowElement[]} rows
 */
function setRows(body, rows) {
  const rowSet = new Set(rows);
  for (const row of Array.from(body.rows)) {
    if (!rowSet.has(row)) row.remove();
  }
  let nextRow = body.firstElementChild;
  for (const row of rows) {
    if (row === nextRow) nextRow = row.nextElementSibling;
    else body.insertBefore(row, nextRow);
  }
}

/** Parses the rows that follow the table in `noscript` elements, whose content a browser with scripting loads as text. */
class RowParser {
  /** @param {HTMLTableElement} table */
  constructor(table) {
    /** The rows that are parsed so far, the most severe first. */
    this.rows = Array.from(table.tBodies[0].rows);
    this.chunks = Array.from(document.querySelectorAll("#changes ~ noscript"));
  }

  /** Returns the rows of the next chunk, after it has appended them to `rows`. */
  parseChunk() {
    const template = document.createElement("template");
    template.innerHTML = this.chunks.shift()?.textContent ?? "";
    const rows = Array.from(template.content.querySelector("tbody")?.rows ?? []);
    this.rows.push(...rows);
    return rows;
  }

  /** @param {number} minRowCount */
  parseRows(minRowCount) {
    while (this.chunks.length && this.rows.length < minRowCount) this.parseChunk();
  }

  /** Parses one chunk in each task, so that input events are handled in between. */
  parseInBackground() {
    if (!this.chunks.length) return;
    setTimeout(() => {
      this.parseChunk();
      this.parseInBackground();
    }, BACKGROUND_DELAY_MILLISECONDS);
  }

  /** @param {string} id */
  findRow(id) {
    let row = this.rows.find((candidate) => candidate.id === id);
    while (!row && this.chunks.length) row = this.parseChunk().find((candidate) => candidate.id === id);
    return row;
  }
}

class FindingTable {
  /** @param {HTMLTableElement} table */
  constructor(table) {
    this.table = table;
    this.form = getElement("controls", HTMLFormElement);
    this.filters = /** @type {Filter[]} */ (Array.from(this.form.querySelectorAll("input, select")));
    this.headings = Array.from(table.rows[0].cells);
    this.parser = new RowParser(table);
    this.rowCount = Number(table.dataset.count);
    /** The parsed rows in the order of `appliedSort`. Only the displayed ones are in the document. */
    this.rows = this.parser.rows;
    this.appliedSort = "severity";
    this.rowLimit = INITIAL_ROW_LIMIT;
    this.state = new URLSearchParams();
    /** @type {Map<HTMLTableRowElement, string>} */
    this.searchTexts = new Map();
    /** @type {HTMLTableRowElement | undefined} */
    this.linkedRow = undefined;
    this.footer = table.createTFoot();
    this.addButtons();
    this.addListeners();
    setTimeout(() => this.parser.parseInBackground(), BACKGROUND_START_MILLISECONDS);
  }

  addButtons() {
    this.headings.forEach((heading, columnIndex) => {
      const sortName = SORT_NAMES[columnIndex];
      const button = document.createElement("button");
      button.append(...heading.childNodes);
      button.addEventListener("click", () => {
        this.setParameters({ sort: this.appliedSort === sortName ? `-${sortName}` : sortName });
      });
      heading.append(button);
    });
    const moreButton = document.createElement("button");
    moreButton.append("Show more");
    moreButton.addEventListener("click", () => {
      this.rowLimit *= 2;
      this.filterRows();
    });
    this.footer.insertRow().insertCell().append(moreButton);
  }

  addListeners() {
    for (const filter of this.filters) {
      filter.addEventListener("input", () => {
        // A search adds one history entry, not one for each key.
        const isContinuedSearch = filter.name === "search" && this.state.has("search");
        this.setParameters({ [filter.name]: filter.value }, isContinuedSearch);
      });
    }
    this.form.addEventListener("submit", (event) => event.preventDefault());
    this.form.addEventListener("reset", (event) => {
      event.preventDefault();
      this.setParameters(Object.fromEntries(this.filters.map((filter) => [filter.name, ""])));
    });
    document.addEventListener("click", (event) => this.handleClick(event));
    addEventListener("popstate", () => this.restoreState());
    addEventListener("beforeprint", () => this.filterRows(Infinity));
    addEventListener("afterprint", () => this.filterRows());
    // Emulation of the print medium fires neither event. Chromium also leaves that medium before it counts the pages.
    matchMedia("print").addEventListener("change", (event) => {
      if (event.matches) this.filterRows(Infinity);
    });
  }

  /** @param {MouseEvent} event */
  handleClick(event) {
    if (!(event.target instanceof Element) || event.ctrlKey || event.metaKey || event.shiftKey) return;
    const link = event.target.closest("a");
    const details = event.target.closest("#changes td > details > summary")?.parentElement;
    if (link) {
      event.preventDefault();
      this.followLink(link);
    } else if (details instanceof HTMLDetailsElement) {
      // The click has not toggled `details` yet.
      const row = details.closest("tr") ?? undefined;
      if (details.open && row !== this.linkedRow) return;
      this.state.delete("section");
      this.state.delete("finding");
      if (!details.open && row) this.state.set("finding", row.id);
      history.replaceState(null, "", formatState(this.state));
      this.markLinkedRow(details.open ? undefined : row);
    }
  }

  /**
   * A link keeps the filters, unless it has a filter of its own.
   * @param {HTMLAnchorElement} link
   */
  followLink(link) {
    const { filter, value: filterValue = "" } = link.dataset;
    const state = new URLSearchParams(filter ? { [filter]: filterValue } : this.state);
    state.delete("finding");
    state.delete("section");
    for (const [name, value] of parseState(link.hash)) state.set(name, value);
    history.pushState(null, "", formatState(state));
    this.restoreState();
  }

  /**
   * Changes the filters or the order. An empty value removes a parameter.
   * @param {Record<string, string>} parameters
   * @param {boolean} replacesEntry
   */
  setParameters(parameters, replacesEntry = false) {
    for (const [name, value] of Object.entries({ ...parameters, finding: "", section: "" })) {
      if (value) this.state.set(name, value);
      else this.state.delete(name);
    }
    history[replacesEntry ? "replaceState" : "pushState"](null, "", formatState(this.state));
    this.markLinkedRow(undefined);
    this.applyState();
  }

  /** Applies the fragment of the URL, and scrolls to the finding or the section that it names. */
  restoreState() {
    this.state = parseState(location.hash);
    const findingId = this.state.get("finding");
    const row = findingId ? this.parser.findRow(findingId) : undefined;
    this.linkedRow?.querySelector("details")?.removeAttribute("open");
    row?.querySelector("details")?.setAttribute("open", "");
    this.markLinkedRow(row);
    this.applyState();
    if (row && !row.isConnected) {
      this.state = parseState(row.id);
      history.replaceState(null, "", formatState(this.state));
      this.applyState();
    }
    const target = row ?? document.getElementById(this.state.get("section") ?? "");
    if (!target) return;
    target.tabIndex = -1;
    target.focus({ preventScroll: true });
    target.scrollIntoView();
  }

  /** @param {HTMLTableRowElement | undefined} row */
  markLinkedRow(row) {
    this.linkedRow?.classList.remove("linked");
    this.linkedRow = row;
    row?.classList.add("linked");
  }

  applyState() {
    for (const filter of this.filters) {
      const value = this.state.get(filter.name) ?? "";
      if (filter.value !== value) filter.value = value;
      // A select has no option for a value from the URL of another report.
      if (filter.value !== value) filter.value = "";
    }
    this.rowLimit = INITIAL_ROW_LIMIT;
    this.sortRows(this.state.get("sort") ?? "severity");
    this.filterRows();
  }

  /** @param {string} sort */
  sortRows(sort) {
    const sortName = sort.replace(/^-/, "");
    if (sort === this.appliedSort || !SORT_NAMES.includes(sortName)) return;
    this.appliedSort = sort;
    const sign = sort === sortName ? 1 : -1;
    for (const heading of this.headings) heading.ariaSort = null;
    this.headings[SORT_NAMES.indexOf(sortName)].ariaSort = sign > 0 ? "ascending" : "descending";

    const collator = new Intl.Collator("en", { numeric: true });
    this.parser.parseRows(Infinity);
    const entries = this.parser.rows.map((row, rank) => ({ row, key: getSortKey(row, sortName, rank) }));
    entries.sort(({ key: first }, { key: second }) => {
      if (first === null || second === null) return Number(first === null) - Number(second === null);
      return sign * (typeof first === "string" ? collator.compare(first, String(second)) : first - Number(second));
    });
    this.rows = entries.map((entry) => entry.row);
  }

  /**
   * @param {Filter} filter
   * @returns {(row: HTMLTableRowElement) => boolean}
   */
  createPredicate(filter) {
    const { name, value } = filter;
    if (filter instanceof HTMLInputElement) {
      const words = value.toLowerCase().split(/\s+/);
      return (row) => words.every((word) => this.getSearchText(row).includes(word));
    }
    if (name === "slice") {
      const sliceIndex = filter.selectedOptions[0].dataset.index ?? "";
      return (row) => row.dataset.slices?.split(" ").includes(sliceIndex) ?? false;
    }
    if (name === "blocking" || name === "noise") return (row) => name in row.dataset === (value === "yes");
    return (row) => row.dataset[name] === value;
  }

  /** @param {HTMLTableRowElement} row */
  getSearchText(row) {
    const text = this.searchTexts.get(row) ?? (row.textContent ?? "").toLowerCase();
    this.searchTexts.set(row, text);
    return text;
  }

  /** Displays the first `rowLimit` rows that match the filters, and the linked row if it matches. */
  filterRows(rowLimit = this.rowLimit) {
    const activeFilters = this.filters.filter((filter) => filter.value);
    const predicates = activeFilters.map((filter) => this.createPredicate(filter));
    this.parser.parseRows(activeFilters.length ? Infinity : rowLimit);
    const matches = this.rows.filter((row) => predicates.every((predicate) => predicate(row)));
    const shownRows = matches.filter((row, index) => index < rowLimit || row === this.linkedRow);
    const matchCount = activeFilters.length ? matches.length : this.rowCount;
    setRows(this.table.tBodies[0], shownRows);
    this.footer.hidden = shownRows.length === matchCount;
    this.reportCounts(activeFilters, matchCount, shownRows.length);
  }

  /**
   * @param {Filter[]} activeFilters
   * @param {number} matchCount
   * @param {number} shownCount
   */
  reportCounts(activeFilters, matchCount, shownCount) {
    const total = `${this.rowCount} ${this.rowCount === 1 ? "finding" : "findings"}`;
    const matches = activeFilters.length ? `Matching: ${matchCount} of ${total}` : total;
    getElement("shown", HTMLOutputElement).value = shownCount < matchCount ? `${matches}; ${shownCount} shown` : matches;
    const conditions = activeFilters.map((filter) => `${filter.name}: ${filter.value}`).join("; ");
    getElement("printed-filters", HTMLParagraphElement).textContent = conditions && `Filtered by ${conditions}. ${matches}.`;
  }
}

document.documentElement.classList.add("scripted");
addEventListener("DOMContentLoaded", () => {
  const table = document.getElementById("changes");
  document.documentElement.classList.add("ready");
  if (table instanceof HTMLTableElement) new FindingTable(table).restoreState();
});
