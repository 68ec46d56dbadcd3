views.words = (view, data) => {
  const layer = view.querySelector("[name=layer]");
  const map = view.querySelector(".map");
  const shapes = [
    "M-5,0a5,5 0 1,0 10,0a5,5 0 1,0-10,0", "M-5-5h10v10h-10z", "M0-6l6,11h-12z",
    "M0-7l6,7l-6,7l-6-7z", "M0,6l6-11h-12z", "M-2-6h4v4h4v4h-4v4h-4v-4h-4v-4h4z",
  ];
  let showChosen;
  if (map) {
    map.append(...data.contexts.map(() => document.createElementNS(map.namespaceURI, "path")));
    showChosen = choosable(map, 0, (index) => {
      const [before, word, after] = data.contexts[index];
      view.querySelector(".readout").replaceChildren(`${index + 1}. ${before}`, element("mark", "", word), after);
    });
  }
  const draw = () => {
    view.querySelector("output").textContent = layer.value;
    data.similarity[layer.value].forEach((row, i) => row.forEach((cosine, j) => {
      const cell = view.querySelector("tbody").rows[i].cells[j + 1];
      cell.textContent = cosine.toFixed(2);
      cell.style.setProperty("--strength", Math.max(cosine, 0) ** 3);
    }));
    data.maps?.[layer.value].forEach(([x, y, sense], index) => {
      const point = map.children[index];
      point.setAttribute("d", shapes[sense]);
      point.setAttribute("class", `s${sense}`);
      point.setAttribute("transform", `translate(${20 + 760 * x} ${360 - 340 * y})`);
    });
    showChosen?.();
  };
  layer.addEventListener("input", draw);
  draw();
};
