"use strict";

const form = document.querySelector("form");
const search = form.elements.search;
const selects = [...form.querySelectorAll("select")];

function matches(row, words) {
  const text = row.textContent.toLowerCase();
  return (
    words.every((word) => text.includes(word)) &&
    selects.every(({ name, value }) => !value || row.dataset[name].split(" ").includes(value))
  );
}

function applyFilters() {
  const words = search.value.toLowerCase().split(/\s+/);
  for (const section of document.querySelectorAll("section")) {
    const rows = [...section.querySelectorAll("tbody tr")];
    for (const row of rows) row.hidden = !matches(row, words);
    const shown = rows.filter((row) => !row.hidden).length;
    section.querySelector("output").value = `${shown} of ${rows.length}`;
  }
}

form.addEventListener("input", applyFilters);
form.addEventListener("submit", (event) => event.preventDefault());
// The fields are cleared only after this event.
form.addEventListener("reset", () => setTimeout(applyFilters));
document.addEventListener("keydown", (event) => {
  if (event.key === "/" && event.target !== search) {
    event.preventDefault();
    search.focus();
  }
});

form.hidden = false;
applyFilters();
