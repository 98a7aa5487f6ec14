// Joins the viewer to the page's panels, controls and address.

import { connectAddress } from "./address.js";
import { showNotice } from "./dom.js";
import { EventList } from "./event_list.js";
import { Inspector } from "./inspector.js";
import { connectKeys } from "./keyboard.js";
import { MarkList } from "./mark_list.js";
import { Panels } from "./panels.js";
import { connectPointer } from "./pointer.js";
import { readRecordings } from "./reader.js";
import { Timeline } from "./timeline.js";
import { Viewer } from "./viewer.js";

/** @type {(bytes: Uint8Array) => void} */
export function start(bytes) {
  const recordings = readRecordings(bytes).filter((recording) => recording.frames.length);
  if (!recordings.length) return showNotice("Nothing was recorded.");
  const viewer = new Viewer(recordings);
  const events = new EventList(viewer);
  viewer.parts.push(new Panels(viewer), new Timeline(viewer), new MarkList(viewer), events, new Inspector(viewer));
  connectKeys(viewer, events);
  connectPointer(viewer);
  viewer.open();
  connectAddress(viewer);
}
