// Panning, zooming, names that don't overlap, and the user's own tiles. The page reads without it.
"use strict";
const svg = document.querySelector("svg");
const all = (selector, root = document) => [...root.querySelectorAll(selector)];
const [worldX, worldY, worldUnits, worldKm] = svg.dataset.world.split(" ").map(Number);
const whole = svg.getAttribute("viewBox").split(" ").map(Number);
const view = { x: 0, y: 0, pixel: 1 }; // the middle, and the units in a pixel
const position = (pin) => pin.parentNode.transform.baseVal[0].matrix;
const stops = all("a .pin").reverse();
const pins = [...stops, ...all(".faint .pin")].map((pin) => {
  const name = pin.querySelector(".name");
  return { pin, name, gap: Number(name.getAttribute("x")), stop: stops.includes(pin) };
});
let size, naming;

function fit() {
  size = svg.getBoundingClientRect();
  const pixel = Math.max(whole[2] / size.width, whole[3] / size.height);
  Object.assign(view, { x: 0, y: 0, pixel });
  draw();
  placeNames();
}

function draw() {
  const width = size.width * view.pixel, height = size.height * view.pixel;
  svg.setAttribute("viewBox", [view.x - width / 2, view.y - height / 2, width, height].join(" "));
  svg.style.setProperty("--pixel", view.pixel);
  const kmPerPixel = (view.pixel / worldUnits) * worldKm;
  const km = Number((70 * kmPerPixel).toPrecision(1));
  const scale = document.getElementById("scale");
  scale.textContent = km < 1 ? `${Math.round(km * 1000)} m` : `${km} km`;
  scale.style.width = `${km / kmPerPixel}px`;
  clearTimeout(naming);
  naming = setTimeout(() => { placeNames(); placeTiles(width, height); }, 60);
}

// Each name goes right or left of its pin if there is room there, stops first.
function placeNames() {
  const shown = pins.filter(({ pin }) => !pin.closest(".off"));
  for (const each of shown) {
    each.x = (position(each.pin).e - view.x) / view.pixel + size.width / 2;
    each.y = (position(each.pin).f - view.y) / view.pixel + size.height / 2;
    each.width ||= each.name.getComputedTextLength();
  }
  const taken = shown.filter((each) => each.stop).map(({ x, y }) => [x - 10, x + 10, y]);
  for (let y = 10; y < 140; y += 20) taken.push([size.width - 50, size.width, y]); // the buttons
  for (const { name, x, y, gap, width, stop } of shown) {
    const [across, up] = stop ? [0, 15] : [14, 34];
    const start = [gap, -gap - width].find((left) =>
      x + left > 0 && x + left + width < size.width && y > 8 && y < size.height - 16 &&
      !taken.some(([from, to, level]) =>
        Math.abs(level - y) < up && x + left - across < to && x + left + width + across > from));
    name.style.visibility = start === undefined ? "hidden" : "visible";
    if (start === undefined) continue;
    name.setAttribute("x", start);
    taken.push([x + start, x + start + width, y]);
  }
}

function placeTiles(width, height) {
  if (!svg.dataset.tiles) return;
  const z = Math.max(0, Math.min(19, Math.round(Math.log2(worldUnits / view.pixel / 256))));
  const count = 2 ** z, side = worldUnits / count, images = [];
  const tile = (units, origin) => Math.floor((units / worldUnits + origin) * count);
  const bottom = Math.min(tile(view.y + height / 2, worldY), count - 1);
  for (let x = tile(view.x - width / 2, worldX); x <= tile(view.x + width / 2, worldX); x++) {
    for (let y = Math.max(tile(view.y - height / 2, worldY), 0); y <= bottom; y++) {
      const image = document.createElementNS(svg.namespaceURI, "image");
      const parts = { z, x: ((x % count) + count) % count, y, s: "a", r: "" };
      const href = svg.dataset.tiles.replace(/{([zxysr])}/g, (_, part) => parts[part]);
      const corner = { x: x * side - worldX * worldUnits, y: y * side - worldY * worldUnits };
      for (const [key, value] of Object.entries({ href, ...corner, width: side, height: side })) {
        image.setAttribute(key, value);
      }
      image.onerror = () => image.remove(); // the drawing below shows instead
      images.push(image);
    }
  }
  document.getElementById("tiles").replaceChildren(...images);
}

// The point of the screen at (clientX, clientY) stays where it is.
function zoom(factor, clientX = size.x + size.width / 2, clientY = size.y + size.height / 2) {
  const pixel = Math.max(0.1, Math.min(view.pixel / factor, 40));
  view.x += (clientX - size.x - size.width / 2) * (view.pixel - pixel);
  view.y += (clientY - size.y - size.height / 2) * (view.pixel - pixel);
  view.pixel = pixel;
  draw();
}

const fingers = new Map();
svg.onpointerdown = (event) => fingers.set(event.pointerId, event);
onpointerup = onpointercancel = (event) => fingers.delete(event.pointerId);
onpointermove = (event) => {
  const before = fingers.get(event.pointerId);
  if (!before) return;
  fingers.set(event.pointerId, event);
  const other = [...fingers.values()].find((finger) => finger !== event);
  if (other) {
    const apart = (at) => Math.hypot(at.clientX - other.clientX, at.clientY - other.clientY) || 1;
    return zoom(apart(event) / apart(before), other.clientX, other.clientY);
  }
  view.x -= (event.clientX - before.clientX) * view.pixel;
  view.y -= (event.clientY - before.clientY) * view.pixel;
  draw();
};
svg.onwheel = (event) => {
  event.preventDefault();
  zoom(2 ** (-Math.sign(event.deltaY) / 3), event.clientX, event.clientY);
};
const buttons = document.getElementById("buttons");
buttons.hidden = false;
[() => zoom(1.6), () => zoom(1 / 1.6), fit].forEach((act, n) => (buttons.children[n].onclick = act));

for (const pin of stops) {
  const link = pin.closest("a"), item = document.querySelector(link.getAttribute("href"));
  const choose = () => {
    all(".chosen").forEach((element) => element.classList.remove("chosen"));
    [pin, item].forEach((element) => element.classList.add("chosen"));
  };
  link.onclick = choose;
  item.onclick = () => {
    choose();
    Object.assign(view, { x: position(pin).e, y: position(pin).f, pixel: Math.min(view.pixel, 5) });
    draw();
  };
}
for (const section of all("section")) {
  section.querySelector("input").onchange = ({ target }) => {
    const groups = all(`[data-layer="${section.dataset.layer}"]`);
    groups.forEach((group) => group.classList.toggle("off", !target.checked));
    draw();
  };
}
new ResizeObserver(fit).observe(svg.parentNode);
fit();
