// Users' text only ever enters the page as text nodes.
const views = {};

function activate(root) {
  for (const view of root.querySelectorAll("[data-view]")) {
    views[view.dataset.view](view, JSON.parse(view.querySelector("script")?.textContent ?? "null"));
  }
}

function element(tag, className, ...children) {
  const made = Object.assign(document.createElement(tag), { className });
  made.append(...children);
  return made;
}

// Let the pointer or the arrow keys choose one of a container's children.
function choosable(container, first, onChoice) {
  let chosen = first;
  const choose = (index) => {
    if (!container.children[index]) return;
    container.children[chosen].classList.remove("chosen");
    container.children[(chosen = index)].classList.add("chosen");
    onChoice(chosen);
  };
  container.addEventListener("pointerover", (event) => choose([...container.children].indexOf(event.target)));
  container.addEventListener("keydown", (event) => {
    const step = { ArrowRight: 1, ArrowDown: 1, ArrowLeft: -1, ArrowUp: -1 }[event.key];
    if (!step) return;
    event.preventDefault();
    choose(chosen + step);
  });
  return () => choose(chosen);
}
