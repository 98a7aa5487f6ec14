// @ts-check
// The text on the page. A user's words only ever become text nodes.

/** @type {(id: string) => HTMLElement} */
const byId = (id) => /** @type {HTMLElement} */ (document.getElementById(id));

/** @type {(tag: string, ...children: (string | Node)[]) => HTMLElement} */
function element(tag, ...children) {
  const made = document.createElement(tag);
  made.append(...children);
  return made;
}

/** @type {(id: string) => boolean} */
const isPressed = (id) => byId(id).ariaPressed === "true";

/** @type {(count: number, one: string, many?: string) => string} */
const counted = (count, one, many = `${one}s`) => `${count.toLocaleString("en")} ${count === 1 ? one : many}`;

/** @type {(recording: Recording, id: string) => string} */
const nameOf = ({ names }, id) => names.get(id) ?? id;

/** @type {(text: string) => void} */
function showNotice(text) {
  byId("notice").textContent = text;
  byId("notice").hidden = !text;
}

/** @type {(recording: Recording, visit: (mark: Mark) => void) => void} */
function showHeadings(recording, visit) {
  const { title, marks, isFlat } = recording,
    failures = marks.filter((mark) => mark.isFailure).length;
  document.title = `${title} · scruff`;
  byId("title").textContent = title;
  byId("verdict").textContent = counted(failures, "failure");
  byId("verdict").hidden = !failures;
  byId("glass").hidden = isFlat;
  byId("pins").append(...pinsOf(recording, visit));
  byId("marks").hidden = !marks.length;
  for (const mark of marks) {
    const button = element(
      "button",
      element("b", `${mark.isFailure ? "Failed at step" : "Step"} ${mark.step}`),
      mark.text,
    );
    button.className = mark.isFailure ? "failure" : "note";
    button.onclick = () => visit(mark);
    byId("marks").append(button);
  }
}

/** @type {(player: Player, marks: Mark[]) => void} */
function showClock(player, marks) {
  const { frames, frame, index } = player,
    gap = frames[index + 1]?.step - frame.step;
  byId("step").textContent = `step ${frame.step} of ${frames[frames.length - 1].step}`;
  byId("time").textContent = `${frame.time.toFixed(3)} s${gap > 1 ? ` · next in ${gap}` : ""}`;
  byId("play").ariaPressed = String(player.isPlaying);
  marks.forEach((mark, at) => (byId("marks").children[at].ariaCurrent = String(player.indexOf(mark.step) === index)));
}

/** @type {(recording: Recording, frame: Frame, select: (id: string) => void) => void} */
function showEvents(recording, { events, counts, step }, select) {
  const rows = events.map(({ kind, bodies, step: when }) => {
    const { label, link, color } = EVENT_KINDS[kind];
    const [first, second] = bodies.map((id) => element("bdi", nameOf(recording, id)));
    const row = element("button", element("b", label), " ", first, ...(link ? [` ${link} `, second] : []));
    if (when !== step) row.append(` at step ${when}`);
    row.style.setProperty("--color", color);
    row.onclick = () => select(bodies[1]);
    return row;
  });
  const more = counts.reduce((sum, count) => sum + count) - events.length;
  byId("events").replaceChildren(...rows, ...(more ? [element("p", `and ${counted(more, "more event")}`)] : []));
  byId("events").hidden = !events.length;
}

/** @type {(stage: Stage, camera: Camera) => void} */
function showCensus({ bodies, joints, contacts }, camera) {
  const rows = bodies.rows(),
    asleep = rows.filter((row) => bodies.get(row, BODY.asleep)).length;
  const parts = [
    counted(rows.length, "body", "bodies"),
    counted(asleep, "asleep", "asleep"),
    counted(joints.rows().length, "joint"),
    counted(contacts.rows().length, "contact"),
    ...(camera.isFlat ? [`grid ${Number((camera.spacing / camera.metre).toPrecision(1))} m`] : []),
  ];
  byId("census").textContent = parts.join(" · ");
}

/** @type {(stage: Stage, id: string | undefined, row: number | undefined) => void} */
function showBody(stage, id, row) {
  byId("inspector").hidden = !id;
  if (!id) return;
  byId("name").textContent = nameOf(stage.recording, id);
  const facts = row === undefined ? { state: "not in the world at this step" } : factsOf(stage, row);
  byId("state").replaceChildren(
    ...Object.entries(facts).flatMap(([key, value]) => [element("dt", key), element("dd", value)]),
  );
}

/** @type {(stage: Stage, row: number) => Record<string, string>} As recorded, never blended. */
function factsOf(stage, row) {
  const {
      bodies,
      recording: { isFlat, metre },
    } = stage,
    type = stage.typeOf(row),
    length = metre === 1 ? " m" : " units";
  /** @type {(numbers: number[]) => string} */
  const listed = (numbers) => numbers.map((number) => (Number(number.toFixed(3)) + 0).toFixed(3)).join(", ");
  /** @type {(column: number, unit: number) => string} */
  const vector = (column, unit) => listed(bodies.vector(row, column, unit).slice(0, isFlat ? 2 : 3));
  const rotation = blend(bodies.rotation(row, BODY.rotation), [0, 0, 0, 0], 0),
    spin = bodies.vector(row, BODY.spin, UNITS.speed);
  return {
    state: ["static", "kinematic", `dynamic, ${bodies.get(row, BODY.asleep) ? "asleep" : "awake"}`][type - 1],
    position: vector(BODY.position, UNITS.position * metre) + length,
    rotation: isFlat ? `${listed([2 * Math.atan2(rotation[2], rotation[3])])} rad` : listed(rotation),
    ...(type !== BodyType.STATIC && {
      velocity: `${vector(BODY.velocity, UNITS.speed * metre)}${length}/s`,
      spin: `${listed(isFlat ? [spin[2]] : spin)} rad/s`,
    }),
    ...(type === BodyType.DYNAMIC && { mass: `${Number(floatOf(bodies.get(row, BODY.mass)).toPrecision(4))} kg` }),
    contacts: String(contactsOf(stage, row).length),
  };
}
