// Sentences reach the page only through `value` and `textContent`, so they stay text.

const RETRY_MS = 1000;
const STATUS = {
  draft: "Model-written, not reviewed",
  edited: "Edited, not accepted yet",
  accepted: "Accepted",
  rejected: "Rejected",
};

const $ = (selector, parent = document) => parent.querySelector(selector);
const clone = (id) => $(id).content.firstElementChild.cloneNode(true);
const make = (tag, properties) => Object.assign(document.createElement(tag), properties);

const { scene, types, pictures, refined, sentences } = await (await fetch("state")).json();
const { film } = pictures;
const redraws = new Map();
let selected = null;

// Edits that the server has not confirmed also wait in the browser's storage, to outlive the tab.
const unsaved = new Set();
const shelf = (key) => `${location.pathname}${key}`;
let saving = false;
let isOutdated = false;

function change(sentence, changes) {
  Object.assign(sentence, changes);
  unsaved.add(sentence);
  localStorage.setItem(shelf(sentence.key), JSON.stringify(sentence));
  redraws.get(sentence)();
  save();
}

async function save() {
  if (saving) return;
  saving = true;
  while (unsaved.size) {
    const [sentence] = unsaved;
    if (!$("#saved").className) $("#saved").textContent = "Saving…";
    try {
      await send(sentence);
      $("#saved").className = "";
    } catch (error) {
      $("#saved").className = "failed";
      $("#saved").textContent = `Not saved (${error.message}). Is ormot annotate running? Retrying.`;
      await new Promise((resume) => setTimeout(resume, RETRY_MS));
    }
  }
  saving = false;
  if (isOutdated) return location.reload();
  const unsound = sentences.filter(needsMending).length;
  $("#saved").textContent = unsound ? `Saved, but ${unsound} sentence(s) need mending` : "All saved";
}

async function send(sentence) {
  const body = JSON.stringify(sentence);
  const response = await fetch("sentence", { method: "PUT", body });
  if (!response.ok) throw new Error(response.status === 500 ? await response.text() : response.statusText);
  const sent = JSON.parse(body);
  const { key, revision, frames, problem, left_out } = await response.json();
  isOutdated ||= key !== sent.key || revision > sent.revision + 1;
  if (body === JSON.stringify(sentence)) unsaved.delete(sentence);
  localStorage.removeItem(shelf(sentence.key));
  Object.assign(sentence, { key, revision, problem, left_out }, sentence.frames === sent.frames && { frames });
  if (unsaved.has(sentence)) localStorage.setItem(shelf(key), JSON.stringify(sentence));
  redraws.get(sentence)();
}

function recoverUnsaved() {
  for (const [name, stored] of Object.entries(localStorage)) {
    if (!name.startsWith(shelf(""))) continue;
    const sentence = JSON.parse(stored);
    const known = sentences.findIndex(({ key }) => key === sentence.key);
    sentences[known < 0 ? sentences.length : known] = sentence;
    unsaved.add(sentence);
  }
}

const shownFrame = () => film[$("#slider").value].frame;
const stillAt = (frame) => Math.max(0, film.findLastIndex((still) => still.frame <= frame));

function shape(tag, attributes) {
  const element = document.createElementNS($("#viewer").namespaceURI, tag);
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, value);
  return element;
}

function drawViewer() {
  const { frame, boxes } = film[$("#slider").value];
  const meant = selected?.ids.split(/[\s,;]+/) ?? [];
  const size = (14 * pictures.height) / $("#viewer").clientHeight;
  $("#frame").textContent = frame;
  $("#still").setAttribute("href", `pictures/frame-${frame}.jpg`);
  $("#boxes").replaceChildren();
  for (const [person, pieces] of Object.entries(boxes)) {
    const group = shape("g", { class: meant.includes(person) ? "meant" : "" });
    for (const [x1, y1, x2, y2] of pieces) {
      const label = shape("text", { x: x1, y: Math.max(size, y1 - size / 4), "font-size": size });
      label.textContent = person;
      group.append(shape("rect", { x: x1, y: y1, width: x2 - x1, height: y2 - y1 }), label);
    }
    $("#boxes").append(group);
  }
}

// Drops the frames before a new start, or after a new end, and stretches the nearest range to it.
function retimed(text, frame, edge) {
  const typed = [...text.matchAll(/(\d+)(?:\s*(?:[-–—:]|\.\.|to)\s*(\d+))?/gi)];
  const ranges = typed
    .map(([, first, last]) => [+first, +(last ?? first)])
    .filter(([first, last]) => (edge === "start" ? frame <= last : first <= frame))
    .sort(([a], [b]) => a - b);
  if (!ranges.length) ranges.push([film[0].frame, Math.max(frame, pictures.last_frame)]);
  const cut = ranges.map(([first, last]) =>
    edge === "start" ? [Math.max(first, frame), last] : [first, Math.min(last, frame)],
  );
  if (edge === "start") cut[0][0] = frame;
  else cut.at(-1)[1] = frame;
  return cut.map((range) => range.join("-")).join(", ");
}

const isReviewed = ({ status }) => ["accepted", "rejected"].includes(status);
const needsMending = ({ status, problem }) => status !== "rejected" && problem;
const wording = ({ text }) => text.normalize("NFKC").toLowerCase().trim().replace(/\s+/g, " ").replace(/[ .]+$/, "");

function noteOn(sentence) {
  const twins = sentences.filter(
    (other) => other !== sentence && other.status !== "rejected" && wording(other) === wording(sentence),
  );
  const notes = [
    twins.length && `Also on the card of person ${twins[0].person}: those that are accepted make one file.`,
    sentence.left_out && `These frames leave out ${sentence.left_out} of its people's boxes.`,
  ];
  return sentence.status === "rejected" ? "" : notes.filter(Boolean).join(" ");
}

function showNextUnreviewed() {
  const cards = [...document.querySelectorAll("article")];
  const after = cards.findIndex((card) => card.dataset.key === selected?.key) + 1;
  const open = new Set(sentences.filter((s) => !isReviewed(s) || needsMending(s)).map(({ key }) => key));
  const next = [...cards.slice(after), ...cards.slice(0, after)].find((card) => open.has(card.dataset.key));
  if (next) $("[name=text]", next).focus();
}

function sentenceCard(sentence) {
  const card = clone("#sentence");
  const field = (name) => $(`[name=${name}]`, card);
  const edit = (changes) =>
    change(sentence, { ...changes, status: isReviewed(sentence) ? sentence.status : "edited" });
  // What is half typed on an accepted card stays out of its file until the field is left.
  let isRetyped = false;
  for (const name of ["text", "ids", "frames"]) {
    field(name).value = sentence[name];
    field(name).oninput = () => {
      isRetyped ||= sentence.status === "accepted";
      if (isRetyped) sentence.status = "edited";
      edit({ [name]: field(name).value });
    };
    field(name).onchange = field(name).onblur = () => {
      if (isRetyped) change(sentence, { status: "accepted" });
      isRetyped = false;
    };
  }
  for (const edge of ["start", "end"]) {
    field(edge).onclick = () => {
      field("frames").value = retimed(sentence.frames, shownFrame(), edge);
      edit({ frames: field("frames").value });
    };
  }
  for (const name of types) {
    const box = make("input", { type: "checkbox", name, checked: sentence.types.includes(name) });
    box.onchange = () => edit({ types: types.filter((type) => field(type).checked) });
    $(".types", card).appendChild(make("label")).append(box, name);
  }
  field("accept").onclick = () => change(sentence, { status: "accepted" });
  field("reject").onclick = () => change(sentence, { status: "rejected" });
  card.addEventListener("focusin", () => {
    selected = sentence;
    drawViewer();
  });
  redraws.set(sentence, () => {
    const problem = sentence.status === "rejected" ? null : sentence.problem;
    Object.assign(card.dataset, { key: sentence.key, status: sentence.status });
    $(".status", card).textContent = STATUS[sentence.status];
    $(".problem", card).textContent = problem ? `${problem} Until then, only a version that was accepted has a file.` : "";
    $(".note", card).textContent = noteOn(sentence);
    if (field("frames").value !== sentence.frames) field("frames").value = sentence.frames;
    const reviewed = sentences.filter(isReviewed);
    $("#progress").textContent = `${reviewed.length} of ${sentences.length} sentences reviewed`;
    if (selected === sentence) drawViewer();
  });
  redraws.get(sentence)();
  return card;
}

function personSection(person, frames) {
  const section = clone("#person");
  $("h2", section).textContent = `Person ${person}`;
  for (const frame of frames) {
    const view = make("button", { className: refined[person]?.includes(frame) ? "refined" : "" });
    const src = `pictures/person-${person}-${frame}.jpg`;
    view.append(make("img", { loading: "lazy", alt: `Person ${person}`, src }), `${frame}`);
    view.onclick = () => {
      $("#slider").value = stillAt(frame);
      selected = { ids: `${person}` };
      drawViewer();
    };
    $(".views", section).append(view);
  }
  const own = sentences.filter((sentence) => sentence.person === person);
  $(".sentences", section).append(...own.map(sentenceCard));
  $("[name=add]", section).onclick = () => {
    const sentence = {
      key: `${person}-${crypto.randomUUID().slice(0, 8)}`,
      person,
      text: "",
      ids: `${person}`,
      frames: `0-${pictures.last_frame}`,
      types: [],
      status: "edited",
      revision: 0,
    };
    sentences.push(sentence);
    $("[name=text]", $(".sentences", section).appendChild(sentenceCard(sentence))).focus();
  };
  return section;
}

recoverUnsaved();
document.title = $("#scene").textContent = scene;
$("#viewer").setAttribute("viewBox", `0 0 ${pictures.width} ${pictures.height}`);
$("#slider").max = film.length - 1;
$("#slider").oninput = drawViewer;
$("#keyframes").append(...pictures.keyframes.map((frame) => make("option", { value: stillAt(frame) })));
const people = new Set([...Object.keys(pictures.views).map(Number), ...sentences.map(({ person }) => person)]);
$("main").append(...[...people].map((person) => personSection(person, pictures.views[person] ?? [])));
$("#next").onclick = showNextUnreviewed;
$("#enlarge").onclick = () => {
  $("#enlarge").ariaPressed = document.documentElement.classList.toggle("enlarged");
  drawViewer();
};
addEventListener("resize", drawViewer);
addEventListener("beforeunload", (event) => unsaved.size && event.preventDefault());
drawViewer();
save();
