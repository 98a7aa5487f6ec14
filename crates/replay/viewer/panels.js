// The frame of the page: its heading, its switches, its tabs, the clock and the census.

/** @import { Viewer } from "./viewer.js" */
import { byId, isPressed, setPressed, showText } from "./dom.js";
import { counted } from "./numbers.js";
import { BODY } from "./tables.js";

export const TABS = ["marks", "events", "inspector"];
/** The switches for what is drawn. */
export const LAYERS = ["contacts", "joints", "forces", "glass", "other"];

export class Panels {
  /** @param {Viewer} viewer */
  constructor(viewer) {
    this.viewer = viewer;
    this.showHeadings();
    const { player } = viewer;
    /** @type {Record<string, () => void>} */
    const actions = {
      play: () => player.toggle(),
      back: () => player.goTo(player.index - 1),
      forward: () => player.goTo(player.index + 1),
      fit: () => viewer.fit(),
      help: () => /** @type {HTMLDialogElement} */ (byId("keys")).showModal(),
      close: () => (viewer.tab = ""),
    };
    for (const id of [...LAYERS, "follow", "menu"]) actions[id] = () => setPressed(id, !isPressed(id));
    for (const tab of TABS) actions[`${tab}-tab`] = () => (viewer.tab = tab);
    for (const [id, action] of Object.entries(actions)) byId(id).onclick = action;
    for (const type of ["click", "input"]) addEventListener(type, () => viewer.redraw());
    document.querySelector("main")?.addEventListener("pointerdown", () => setPressed("menu", false));
    viewer.onDrawn.push(() => this.showCensus());
  }

  /** @returns {void} */
  showHeadings() {
    const { recording, other } = this.viewer;
    const { marks, unlisted, isFlat, isTraced } = recording;
    const failures = marks.filter((mark) => mark.isFailure).length + unlisted[0];
    const title = other ? `${recording.title} and ${other.recording.title}` : recording.title;
    document.title = `${title} · scruff`;
    showText("title", title);
    showText("verdict", failures ? (other ? "they differ" : counted(failures, "failure")) : "");
    showText("marks-tab", marks.length ? (other ? "Difference" : failures ? "Failures" : "Marks") : "");
    showText("legend", other ? `in outline: ${other.recording.title}` : "");
    byId("glass").hidden = isFlat;
    byId("other").hidden = !other;
    for (const id of ["contacts", "joints", "forces"]) byId(id).hidden = isTraced;
  }

  /** @returns {void} */
  showCensus() {
    const { stage, camera, recording } = this.viewer;
    const { body, joint, contact } = stage.tables;
    const rows = body.rows();
    const parts = [
      counted(rows.length, "body", "bodies"),
      counted(rows.filter((row) => body.get(row, BODY.asleep)).length, "asleep", "asleep"),
      ...(recording.isTraced ? [] : [counted(joint.rows().length, "joint"), counted(contact.rows().length, "contact")]),
      ...(camera.isFlat ? [`grid ${Number((camera.spacing / camera.metre).toPrecision(1))} m`] : []),
    ];
    showText("census", parts.join(" · "));
  }

  /** @returns {void} */
  update() {
    const { tab, player } = this.viewer;
    for (const id of TABS) {
      byId(id).hidden = id !== tab;
      setPressed(`${id}-tab`, id === tab);
    }
    document.body.classList.toggle("closed", !tab);
    const { frames, frame, index } = player;
    const gap = frames[index + 1]?.step - frame.step;
    showText("step", `step ${frame.step} of ${frames[frames.length - 1].step}`);
    showText("time", `${frame.time.toFixed(3)} s${gap > 1 ? ` · next in ${gap}` : ""}`);
    setPressed("play", player.isPlaying);
  }
}
