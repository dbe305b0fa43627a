// The first row holds the pixel. Then come the rows of each fragment that runs there.
struct Record {
    fragments: atomic<u32>,
    rows: array<vec4f>,
}

@group(0) @binding(RECORD_BINDING) var<storage, read_write> record: Record;

// Of this fragment, from 1. It is 0 at any other pixel.
var<private> fragment_number: u32;
var<private> reads_so_far: u32;

fn begin_fragment(position: vec4f) {
    if all(floor(position.xy) == record.rows[0].xy) {
        fragment_number = atomicAdd(&record.fragments, 1u) + 1u;
    }
}

fn put_row(row: u32, numbers: vec4f) {
    if fragment_number > 0u && fragment_number <= MOST_FRAGMENTS {
        record.rows[1u + (fragment_number - 1u) * FRAGMENT_ROWS + row] = numbers;
    }
}

fn note_read(site: vec4f, coordinates: vec4f, value: vec4f) {
    if reads_so_far < MOST_READS {
        let row = HEAD_ROWS + reads_so_far * READ_ROWS;
        put_row(row, site);
        put_row(row + 1u, coordinates);
        put_row(row + 2u, value);
    }
    reads_so_far += 1u;
}

// A fragment that is discarded never comes here.
fn end_fragment(position: vec4f, output: vec4f) -> vec4f {
    put_row(0u, vec4f(1.0, position.z, f32(reads_so_far), 0.0));
    put_row(1u, output);
    return vec4f(f32(fragment_number), 1.0, 0.0, 0.0);
}
