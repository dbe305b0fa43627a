// The shapes of what the page reads, as far as it reads them, and of what it keeps.

// results.json

type Rect = [x: number, y: number, width: number, height: number];
type Interval = [first: string, last: string];
type Status = "pass" | "fail" | "error" | "skip" | "xfail";

interface Place {
  file: string;
  line: number;
  text: string;
}

interface Problem {
  message: string;
  help?: string;
  location?: Place;
}

interface Check {
  target?: { name: string; layer: number; mip: number };
  kind: string;
  name?: string;
  pass: boolean;
  message: string;
  detail?: string;
  rect?: Rect;
  location?: Place;
}

interface Finding {
  cause: string;
  summary: string;
  evidence: string;
  usually: string;
  experiment: string;
  explained: number;
  area?: Rect;
  rect?: Rect;
  places?: Rect[];
  draws?: string[];
  target?: string;
}

/** Times are in seconds. */
interface TimedScope {
  count: number;
  total: number;
  min: number;
  max: number;
}

interface Timings {
  scopes: Record<string, TimedScope>;
}

interface Memory {
  peak_bytes: number;
  current_bytes: number;
  pool_bytes: number;
  draw_calls: number;
  labels: Record<string, number>;
  leaks: string[];
}

interface Evidence {
  moment: string;
  against: string;
  panels: string[];
  verdict: string;
  notes: string[];
  changed_since_bless: string[];
  files: string[];
}

/** A frame that accepting the case would make a golden. */
interface Pending {
  golden: string;
  file: string;
  triptych?: string;
  sidecar: { pixels: string };
}

interface SweepRange {
  name: string;
  failing: Interval[];
  /** Stretches beyond those listed. */
  more: number;
}

type PlotAxis = [name: string, first: string, last: string];
type Cell = [column: number, row: number];

interface Plot {
  axes: PlotAxis[];
  rows: string[];
}

interface Sweep {
  points: number;
  failed: number;
  reproduce: string;
  ranges: SweepRange[];
  plot: Plot;
}

interface Outcome {
  name: string;
  file: string;
  status: Status;
  adapter: string;
  seconds: number;
  checks: Check[];
  findings: Finding[];
  description?: string;
  tags?: string[];
  reason?: string;
  error?: Problem;
  warnings?: string[];
  evidence?: Evidence;
  sweep?: Sweep;
  pending?: Pending[];
  memory?: Memory;
  timings?: Timings;
  log?: string[];
}

interface Adapter {
  name: string;
  description: string;
  fallback: boolean;
}

interface Results {
  adapter: Adapter;
  cases: Outcome[];
  errors: Problem[];
  warnings?: string[];
  orphans: string[];
  seconds: number;
  timings?: Timings;
}

// Each case's data.js

interface Packed {
  size: [width: number, height: number];
  /** Deflated, then in base64. */
  rgba: string;
}

/** One frame at one point of a sweep. */
interface Moment {
  label: string;
  /** For each role, a place among the case's pictures. */
  panels: (number | null)[];
  origins: string[];
  verdict: string;
  /** Null if they are those of the whole case. */
  failures: Check[] | null;
  /** Only where the failures were not kept. */
  pass?: boolean;
  cell?: Cell | null;
}

interface Draw {
  name: string | null;
  kind: string;
  line: number;
  /** Of that line, if it is in a file that the case extends. */
  file?: string;
  vertices: number;
  primitives: number;
  primitive: string;
  blend: string;
  texture: string | null;
  target: string | null;
  shader: string | null;
  bounds: Rect | null;
  transform: number[];
  view_projection: number[];
}

/** One layer of one mip level of a texture. */
interface Target {
  label: string;
  format: string;
  numbers: "unorm" | "snorm" | "uint" | "sint" | "float" | "depth";
  channels: number;
  size: [number, number];
  /** Deflated words, one for each channel. Null if it is too large for the page. */
  texels: string | null;
}

type Words = Float32Array | Uint32Array | Int32Array;

interface CaseData {
  name: string;
  pictures: Packed[];
  moments: Moment[];
  /** The place of the moment that the findings, the draws and the targets are of. */
  opening: number;
  left_out: string;
  /** The places of the findings that a check made at another moment. */
  found_elsewhere: number[];
  source: string;
  draws: Draw[];
  draw_count: number;
  targets?: Target[];
}

interface EarlierCaseData extends Pick<CaseData, "name" | "source" | "draws" | "targets"> {
  panels: (Packed | null)[];
  stills: { label: string; pass: boolean; picture: Packed }[];
}

// The page

type Child = Node | string | null | undefined;

/** What each key does on the page that is shown. */
type Keys = Map<string, () => void>;

/** What the reader asks of the review server. Only "accept-after-all" overrules a rejection. */
type Choice = "accept" | "accept-after-all" | "reject";

interface CaseCause {
  /** The title of the case's group. */
  group: string;
  headline: string;
  unexplained: boolean;
}

interface Review {
  run: number;
  /** Why a red case cannot be accepted, by its name. */
  obstacles: Record<string, string>;
}

interface LatestRun {
  run: number;
  /** Why the results that are there now cannot be reviewed. */
  hindrance: string | null;
}

interface Run {
  results: Results;
  /** Null unless a server is there to take decisions. */
  review: Review | null;
  /** One for each case, and null unless the case is red. */
  causes: (CaseCause | null)[];
  tally: string;
  /** By the case's name. */
  decisions: Map<string, string>;
}

interface Filter {
  text: string;
  /** The only one that is listed. */
  status: Status | null;
}

interface PageMemory {
  viewer: ViewerSettings;
  filter: Filter;
  overviewScroll: number;
}

interface Group {
  title: string;
  outcomes: Outcome[];
  /** By the case's name, where the title does not say it. */
  headlines: Map<string, string>;
  /** No one button accepts its cases. */
  unexplained: boolean;
}

// The viewer

type Mode = "triptych" | "swipe" | "blink" | "onion" | "difference";
type Channel = "rgba" | "red" | "green" | "blue" | "alpha";

interface Point {
  x: number;
  y: number;
}

interface Picture {
  width: number;
  height: number;
  data: Uint8Array;
}

interface Mark {
  rect: Rect;
  /** Empty for the further places of one finding. */
  label: string;
  color: string;
}

/** One moment, unpacked. */
interface Shown {
  /** One for each role. */
  pictures: (Picture | null)[];
  after: Picture;
  origins: string[];
  failures: Check[];
  marks: Mark[];
}

interface Panel {
  figure: HTMLElement;
  canvas: HTMLCanvasElement;
  caption: HTMLElement;
  labels: HTMLElement;
  notice: HTMLElement;
}

/** The point of the picture that is in the middle of each canvas, and how much it is enlarged. */
interface View extends Point {
  zoom: number;
  /** Whether the zoom and the point follow the size of the canvas. */
  fitted: boolean;
}

/** From 0 to 1: the place of the swipe line, the opacity of After, and the gain. */
interface Amounts {
  swipe: number;
  onion: number;
  difference: number;
}

interface ViewerSettings {
  mode: Mode;
  channel: Channel;
  amounts: Amounts;
  marks: boolean;
}
