// A quantity over the run's steps, with its bound and the playhead. Pressing it seeks.

/** @import { Viewer } from "./viewer.js" */
import { element, themed } from "./dom.js";
import { clamp } from "./math.js";
import { plain } from "./numbers.js";
import { nearestIndex } from "./player.js";
import uPlot from "./vendor/uplot.js";

/**
 * @typedef {object} Graph
 * @property {string} label
 * @property {string} unit
 * @property {string[]} parts the name of each line
 * @property {{steps: number[], values: (number | null)[][]}[]} runs each one's values, by part and by step
 * @property {(value: number) => string} format
 * @property {number} [quantum] what the values are rounded to a multiple of
 * @property {number[]} [bound] the least and the most, which may be infinite
 * @property {number[]} [window] the first and last step at which that applies
 * @property {number} [moment] the step of a failure
 * @property {boolean} [isFlag]
 */

const FONT = "11px system-ui, sans-serif";

/** @type {(graph: Graph) => string} */
function boundText({ bound: [least, most] = [-Infinity, Infinity], window = [], isFlag }) {
  const [from, to] = [least, most].map((end) => (isFlag ? String(end > 0) : plain(end)));
  const between = least === most ? from : `${from} to ${to}`;
  const range =
    least > -Infinity ? (most < Infinity ? between : `at least ${from}`) : most < Infinity && `at most ${to}`;
  const when = window[0] === window[1] ? ` at step ${window[0]}` : ` in steps ${window[0]} to ${window[1]}`;
  return range ? `${range}${window.length ? when : ""}` : "";
}

export class Plot {
  /**
   * @param {HTMLElement} parent
   * @param {Viewer} viewer
   * @param {Graph} graph
   */
  constructor(parent, viewer, graph) {
    this.viewer = viewer;
    this.graph = graph;
    this.colors = graph.parts.map((_, at) => themed(`line-${at}`));
    this.readout = element("output");
    this.playhead = element("div.playhead");
    /** @type {number | undefined} The step under the pointer. */
    this.hovered = undefined;
    /** @type {uPlot | undefined} Made once there is room for it. */
    this.chart = undefined;
    this.frames = graph.runs.map(({ steps }) => steps.map((step) => ({ step })));
    const title = element("span", element("bdi", graph.label), graph.unit ? ` (${graph.unit})` : "");
    const [area, bound] = [element("div.area"), boundText(graph)];
    this.figure = element("figure", element("figcaption", title, this.readout), area);
    if (bound) this.figure.append(element("small.bound", `allowed: ${bound}`));
    parent.append(this.figure);
    this.observer = new ResizeObserver(() => {
      const size = { width: area.clientWidth, height: area.clientHeight };
      if (size.width) (this.chart ??= this.makeChart(area, size)).setSize(size);
    });
    this.observer.observe(area);
  }

  /** @type {(area: HTMLElement, size: {width: number, height: number}) => uPlot} */
  makeChart(area, size) {
    const { graph, colors } = this;
    const steps = graph.runs.flatMap((run) => [run.steps[0] ?? 0, run.steps.at(-1) ?? 0]);
    const [first, last] = [Math.min(...steps), Math.max(...steps)];
    const ends = (graph.bound ?? []).filter(Number.isFinite);
    const axis = {
      stroke: themed("faint"),
      font: FONT,
      grid: { stroke: themed("line"), width: 1 },
      ticks: { show: false },
    };
    const paths = graph.isFlag ? uPlot.paths.stepped?.({ align: 1 }) : undefined;
    const lines = graph.runs.flatMap((_, run) =>
      colors.map((stroke) => ({
        stroke,
        paths,
        width: 1.6,
        dash: run ? [5, 4] : [],
        points: { size: 4, fill: stroke },
      })),
    );
    /** @type {uPlot.Options} */
    const options = {
      ...size,
      padding: [8, 14, 0, 0],
      legend: { show: false },
      cursor: { y: false, drag: { x: false, y: false }, points: { show: false } },
      scales: {
        x: { time: false, range: [first, Math.max(last, first + 1)] },
        y: { range: (_, least, most) => paddedRange(graph.isFlag ? [0, 1] : [least, most, ...ends], graph.quantum) },
      },
      axes: [
        { ...axis, size: 22, gap: 3, space: 60, values: (_, ticks) => ticks.map((at) => (at % 1 ? "" : plain(at))) },
        {
          ...axis,
          space: 22,
          gap: 3,
          size: (_, texts) => Math.max(44, 8 + 6.5 * Math.max(0, ...(texts ?? []).map((text) => text.length))),
          splits: graph.isFlag ? () => [0, 1] : undefined,
          values: (_, ticks) => ticks.map((tick) => (graph.isFlag ? graph.format(tick) : plain(tick))),
        },
      ],
      series: [{}, ...lines.map((line) => (paths ? line : { ...line, paths: uPlot.paths.linear?.() }))],
      hooks: { drawAxes: [(chart) => this.drawBound(chart)], draw: [(chart) => this.drawMoment(chart)] },
    };
    const tables = graph.runs.map((run) => /** @type {uPlot.AlignedData} */ ([run.steps, ...run.values]));
    const chart = new uPlot(options, uPlot.join(tables), area);
    chart.over.append(this.playhead);
    /** @type {(event: PointerEvent) => void} */
    const point = (event) => {
      const share = (event.clientX - chart.over.getBoundingClientRect().left) / chart.over.clientWidth;
      const step = Math.round(first + clamp(share, 0, 1) * (last - first));
      // A finger that moves may be scrolling the panel, so it seeks only by a tap.
      this.hovered = event.pointerType === "mouse" && !event.buttons ? step : undefined;
      if (event.type === "click" || (event.pointerType === "mouse" && event.buttons === 1)) this.viewer.seek(step);
      this.update();
    };
    area.onpointermove = area.onclick = point;
    area.onpointerleave = () => {
      this.hovered = undefined;
      this.update();
    };
    return chart;
  }

  /** @type {(chart: uPlot) => void} Shades what is allowed, in the steps in which that matters. */
  drawBound(chart) {
    const { bound, window = [], isFlag } = this.graph;
    if (!bound?.some(Number.isFinite)) return;
    const { ctx, bbox } = chart;
    /** @type {(value: number, scale: string, start: number, size: number) => number} */
    const place = (value, scale, start, size) => clamp(chart.valToPos(value, scale, true), start, start + size);
    const [bottom, top] = bound.map((end, at) =>
      place(end + (isFlag ? 0.1 * (2 * at - 1) : 0), "y", bbox.top, bbox.height),
    );
    const [left, right] = (window.length ? window : [-Infinity, Infinity]).map((at) =>
      place(at, "x", bbox.left, bbox.width),
    );
    const least = 4 * devicePixelRatio;
    ctx.save();
    Object.assign(ctx, { fillStyle: themed("allowed"), strokeStyle: themed("allowed"), lineWidth: devicePixelRatio });
    ctx.setLineDash([least, least]);
    for (const y of isFlag ? [] : [bottom, top].filter((_, at) => Number.isFinite(bound[at]))) {
      ctx.stroke(new Path2D(`M${bbox.left} ${y}h${bbox.width}`));
    }
    ctx.globalAlpha = right - left > least ? 0.18 : 0.45;
    ctx.fillRect(left - least, top, right - left + 2 * least, Math.max(bottom - top, 1));
    ctx.restore();
  }

  /** @type {(chart: uPlot) => void} */
  drawMoment(chart) {
    const { moment, runs } = this.graph;
    this.update();
    if (moment === undefined) return;
    const { ctx, bbox } = chart;
    const [x, value] = [chart.valToPos(moment, "x", true), runs[0].values[0][runs[0].steps.indexOf(moment)]];
    ctx.save();
    ctx.fillStyle = themed("failure");
    ctx.fillRect(x - devicePixelRatio, bbox.top, 2 * devicePixelRatio, bbox.height);
    ctx.beginPath();
    if (typeof value === "number") ctx.arc(x, chart.valToPos(value, "y", true), 4.5 * devicePixelRatio, 0, 2 * Math.PI);
    ctx.fill();
    ctx.restore();
  }

  /** @returns {void} Moves the playhead, and reads out the values there or under the pointer. */
  update() {
    const { graph, chart } = this;
    const { step } = this.viewer.player.frame;
    if (chart) this.playhead.style.left = `${chart.valToPos(step, "x")}px`;
    const at = this.frames[0][nearestIndex(this.frames[0], this.hovered ?? step)]?.step;
    const lines = graph.runs.map((run, number) => {
      const index = nearestIndex(this.frames[number], at);
      const values = graph.parts.map((part, line) => {
        const value = run.steps[index] === at ? run.values[line][index] : null;
        const made = element("b", part && element("i", `${part} `), value === null ? "none" : graph.format(value));
        made.style.color = this.colors[line];
        return made;
      });
      return element("span", element("small", number ? "other run" : `step ${at}`), ...values);
    });
    this.readout.replaceChildren(...lines);
  }

  /** @returns {void} */
  remove() {
    this.observer.disconnect();
    this.chart?.destroy();
    this.figure.remove();
  }
}

/** @type {(values: (number | null)[], quantum?: number) => [number, number]} Rounding must not look like motion. */
function paddedRange(values, quantum = 0) {
  const known = values.filter((value) => value !== null);
  const [least, most] = known.length ? [Math.min(...known), Math.max(...known)] : [0, 0];
  const margin = Math.max(0.15 * (most - least || Math.abs(most) || 1), 10 * quantum);
  return [least - margin, most + margin];
}
