// The shapes of results.json and of each case's data.js, as far as the page reads them.

type Rect = [number, number, number, number];
type Status = "pass" | "fail" | "error" | "skip" | "xfail";
type Child = Node | string | null | undefined | false;

interface Place { file: string; line: number; text: string }
interface Problem { message: string; help?: string; location?: Place }
interface Check { kind: string; name?: string; pass: boolean; message: string; detail?: string; rect?: Rect; location?: Place }
interface Finding { cause: string; summary: string; evidence: string; usually: string; experiment: string; area?: Rect }
interface Timings { scopes: Record<string, { count: number; total: number; min: number; max: number }> }
interface Memory { peak_bytes: number; current_bytes: number; pool_bytes: number; draw_calls: number; labels: Record<string, number>; leaks: string[] }
interface Evidence { moment: string; against: string; panels: string[]; verdict: string; notes: string[]; changed_since_bless: string[]; files: string[] }
interface Pending { golden: string; file: string; triptych?: string; sidecar: { pixels: string } }
interface Sweep { points: number; failed: number; reproduce: string; ranges: { name: string; failing: [string, string][] }[] }

interface Outcome {
  name: string; file: string; status: Status; adapter: string; seconds: number; checks: Check[]; findings: Finding[];
  description?: string; tags?: string[]; reason?: string; error?: Problem; warnings?: string[]; evidence?: Evidence;
  sweep?: Sweep; pending?: Pending[]; memory?: Memory; timings?: Timings; log?: string[];
}

interface Results {
  adapter: { name: string; description: string; fallback: boolean };
  cases: Outcome[]; errors: Problem[]; warnings?: string[]; orphans: string[]; seconds: number; timings?: Timings;
}

interface Run { results: Results; review: boolean; causes: string[]; tally: string; decisions: Map<string, string> }

interface Packed { size: [number, number]; rgba: string }
interface Picture { width: number; height: number; data: Uint8Array }
interface Mark { rect: Rect; label: string; color: string }
interface Draw {
  name: string | null; kind: string; line: number; vertices: number; primitives: number; primitive: string; blend: string;
  texture: string | null; target: string | null; shader: string | null; bounds: Rect | null; transform: number[]; view_projection: number[];
}
interface CaseData { name: string; panels: (Packed | null)[]; stills: { label: string; pass: boolean; picture: Packed }[]; source: string; draws: Draw[] }
