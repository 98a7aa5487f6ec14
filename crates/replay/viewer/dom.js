// Finds and makes elements. A user's words only ever become text nodes.

/** @type {(id: string) => HTMLElement} */
export const byId = (id) => /** @type {HTMLElement} */ (document.getElementById(id));

/** @type {(id: string) => HTMLInputElement} Also for a `select`. */
export const fieldById = (id) => /** @type {HTMLInputElement} */ (byId(id));

/** @type {(id: string) => HTMLCanvasElement} */
export const canvasById = (id) => /** @type {HTMLCanvasElement} */ (byId(id));

/** @type {(kind: string, ...children: (string | Node)[]) => HTMLElement} `kind` is a tag, or `tag.class`. */
export function element(kind, ...children) {
  const [tag, ...classes] = kind.split(".");
  const made = document.createElement(tag);
  made.classList.add(...classes);
  made.append(...children);
  return made;
}

/** @type {(press: () => void, ...children: (string | Node)[]) => HTMLElement} */
export const button = (press, ...children) => Object.assign(element("button", ...children), { onclick: press });

/** @type {(id: string) => boolean} */
export const isPressed = (id) => byId(id).getAttribute("aria-pressed") === "true";

/** @type {(id: string, pressed: boolean) => void} */
export const setPressed = (id, pressed) => byId(id).setAttribute("aria-pressed", String(pressed));

/** @type {(id: string, text: string) => void} Hides the element if there is no text, and keeps a selection of it. */
export function showText(id, text) {
  if (byId(id).textContent !== text) byId(id).textContent = text;
  byId(id).hidden = !text;
}

/** @type {(text: string) => void} */
export const showNotice = (text) => showText("notice", text);

/** @type {(name: string) => string} A colour of the style sheet's, in the light or dark theme. */
export const themed = (name) => getComputedStyle(document.documentElement).getPropertyValue(`--${name}`).trim();

/** @type {(canvas: HTMLCanvasElement) => CanvasRenderingContext2D} Clears it, to be drawn on in CSS pixels. */
export function freshContext(canvas) {
  const [width, height] = [canvas.clientWidth, canvas.clientHeight].map((size) => Math.round(size * devicePixelRatio));
  if (width !== canvas.width || height !== canvas.height) Object.assign(canvas, { width, height });
  const context = /** @type {CanvasRenderingContext2D} */ (canvas.getContext("2d"));
  context.setTransform(devicePixelRatio, 0, 0, devicePixelRatio, 0, 0);
  context.clearRect(0, 0, canvas.clientWidth, canvas.clientHeight);
  return context;
}
