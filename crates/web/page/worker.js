// Runs after the bindings of the engine. Its first message is the engine itself; the rest are requests.

/** @type {(letter: import("./protocol.js").Letter) => void} */
const post = (letter) => self.postMessage(letter);

/** The engine calls this. @type {(news: string) => void} */
self.tell = (news) => post({ news: JSON.parse(news) });

/** Gives up, for good. The engine calls this too. @type {(cause: string) => void} */
self.fail = (failure) => post({ failure });

/** @param {string} packed the engine as gzip, in base 64 */
async function load(packed) {
  const text = atob(packed);
  const bytes = new Uint8Array(text.length).map((_, at) => text.charCodeAt(at));
  // In a page that is opened from disk, WebKit does not let a worker read a Blob.
  const unpacked = new Response(bytes).body?.pipeThrough(new DecompressionStream("gzip"));
  const code = await new Response(unpacked).arrayBuffer();
  wasm_bindgen.initSync({ module: code });
}

/** @param {Uint8Array | object} request the bytes of a file, or a request for `respond` */
function answer(request) {
  try {
    const isFile = request instanceof Uint8Array;
    const reply = isFile ? wasm_bindgen.decode(request) : wasm_bindgen.respond(JSON.stringify(request));
    post(JSON.parse(reply));
  } catch (error) {
    const isMemory = /unreachable|out of memory|allocation|string length/i.test(String(error));
    self.fail(isMemory ? "the engine ran out of memory: the dlx command can use more" : `the engine failed (${error})`);
  }
}

/** Loads the engine, and tells whether that worked. @param {string} packed */
async function start(packed) {
  try {
    await load(packed);
    return true;
  } catch (error) {
    self.fail(`the engine could not start in this browser (${error})`);
    return false;
  }
}

self.onmessage = (first) => {
  const starting = start(first.data);
  self.onmessage = async ({ data }) => {
    const hasStarted = await starting;
    if (hasStarted) answer(data);
  };
};
