// The playground's page. It draws the state that Python sends, and reports what the user does.
// Only the angle of the rotating figure is kept here: a control named `--x` sets that CSS variable.

function element(tag, properties, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children);
  return made;
}

// The element of each kind of control. `send` takes its new value.
const MAKERS = {
  button: (send) => element("button", { type: "button", onclick: () => send("") }),
  select: (send) => element("select", { onchange: (event) => send(event.target.value) }),
  text: (send) => {
    const onchange = ({ target }) => {
      if (target.value !== target.dataset.sent) send(target.value);
    };
    // In JupyterLab, Enter makes no change event.
    const onkeydown = (event) => {
      if (event.key === "Enter") onchange(event);
    };
    return element("input", { type: "text", onchange, onkeydown });
  },
  slider: (send) =>
    element("input", { type: "range", oninput: (event) => send(event.target.value) }),
};

function makeControl(control, send) {
  const input = MAKERS[control.kind](send);
  input.ariaLabel = control.name.startsWith("--") ? control.label : control.name;
  input.dataset.lmSuppressShortcuts = "true"; // or JupyterLab takes Enter and the arrow keys
  if (control.kind === "button") {
    input.textContent = control.label;
    return { box: input, input };
  }
  const number = control.kind === "slider" ? element("output") : "";
  return { box: element("label", {}, control.label, input, number), input, number };
}

function updateControl({ input, number }, control) {
  input.disabled = !control.is_enabled;
  if (control.kind === "select") {
    input.replaceChildren(...control.options.map((option) => new Option(option)));
  }
  if (control.kind === "slider") {
    [input.min, input.max] = control.limits;
    number.value = control.value;
  }
  // An answer to an earlier event must not take a slider out of the hand, or undo what is typed.
  const isHeld = control.kind === "slider" && input.matches(":focus");
  const isStale = control.kind === "text" && input.dataset.sent === control.value;
  if (!isHeld && !(isStale && input.matches(":focus"))) input.value = control.value;
  input.dataset.sent = control.value;
}

// Put `children` in `parent`, leaving alone those that are in place: moving one loses its focus.
function arrange(parent, children) {
  for (const child of [...parent.children]) if (!children.includes(child)) child.remove();
  children.forEach((child, place) => {
    if (parent.children[place] !== child) parent.insertBefore(child, parent.children[place] ?? null);
  });
}

function render({ model, el }) {
  const send = (name, value) => model.send({ name, value });
  const part = (name, tag = "div") => element(tag, { className: `tlp-${name}` });
  const [tabs, controls, hint] = [part("tabs"), part("controls"), part("hint")];
  const [code, problem, picture] = [part("code", "pre"), part("problem"), part("picture")];
  const root = element("div", { className: "tlp" }, tabs, controls, hint, code, problem, picture);
  problem.role = "alert";
  el.append(root);

  const made = new Map();
  const once = (key, make) => made.get(key) ?? made.set(key, make()).get(key);

  function setAngle(name, value) {
    const { input, number } = made.get(`rotate/${name}`);
    input.value = value;
    number.value = input.value;
    root.style.setProperty(name, `${input.value}deg`);
  }

  function controlFor(figure, control) {
    const key = `${figure}/${control.name}`;
    const isLocal = control.name.startsWith("--");
    const isNew = !made.has(key);
    const act = (value) => (isLocal ? setAngle : send)(control.name, value);
    const parts = once(key, () => makeControl(control, act));
    if (isNew || !isLocal) updateControl(parts, control);
    if (isNew && isLocal) act(control.value);
    return parts.box;
  }

  function show() {
    const state = model.get("shown");
    root.dataset.figure = state.figure;
    arrange(
      tabs,
      state.figures.map((name) => {
        const onclick = () => send("figure", name);
        const tab = once(name, () => element("button", { type: "button", onclick }, name));
        tab.dataset.lmSuppressShortcuts = "true";
        tab.ariaPressed = name === state.figure;
        return tab;
      }),
    );
    arrange(
      controls,
      state.rows.map((row, place) => {
        const line = once(`${state.figure}/row ${place}`, () => part("row"));
        arrange(line, row.map((control) => controlFor(state.figure, control)));
        return line;
      }),
    );
    hint.textContent = state.hint;
    code.textContent = state.code;
    problem.textContent = state.problem;
    const cells = () => [...picture.querySelectorAll("td[title]")];
    const focused = cells().findIndex((cell) => cell.matches(":focus"));
    picture.innerHTML = state.picture; // Python has escaped all text in it
    picture.querySelectorAll(".planes > div").forEach((plane, place, planes) => {
      plane.style.setProperty("--depth", (planes.length - 1) / 2 - place);
      plane.style.setProperty("--planes", planes.length);
    });
    cells()[focused]?.focus({ preventScroll: true });
  }

  const pick = (event) => {
    const cell = event.target.closest("td[title]");
    if (cell) send("cell", cell.title);
  };
  picture.onclick = pick;
  picture.onkeydown = (event) => {
    if (event.key !== "Enter" && event.key !== " ") return;
    event.preventDefault();
    pick(event);
  };
  picture.onpointerdown = (down) => {
    if (root.dataset.figure !== "rotate" || !down.target.closest(".planes")) return;
    const angle = (name) => Number(made.get(`rotate/${name}`).input.value);
    const [turn, tilt] = [angle("--turn"), angle("--tilt")];
    picture.setPointerCapture(down.pointerId);
    picture.onpointermove = (move) => {
      setAngle("--turn", turn + (move.clientX - down.clientX) / 2);
      setAngle("--tilt", tilt - (move.clientY - down.clientY) / 2);
    };
  };
  picture.onlostpointercapture = () => (picture.onpointermove = null);

  model.on("change:shown", show);
  show();
  return () => model.off("change:shown", show);
}

export default { render };
