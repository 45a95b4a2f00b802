const filters = document.querySelector(".filters");

function applyFilters() {
  const chosen = [...filters.querySelectorAll("select")].filter((select) => select.value);
  let shown = 0;
  for (const hold of document.querySelectorAll("article")) {
    hold.hidden = chosen.some((select) => hold.dataset[select.name] !== select.value);
    if (!hold.hidden) shown += 1;
  }
  filters.querySelector("output").value = `${shown.toLocaleString("en")} shown`;
}

if (filters) {
  filters.addEventListener("change", applyFilters);
  // A browser may bring back the choices of an earlier visit.
  window.addEventListener("pageshow", applyFilters);
}
