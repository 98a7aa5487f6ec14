// Unpacks the viewer's modules from the page, links them, and starts `main.js` on the recording.

/** @type {(id: string) => Promise<Uint8Array>} The bytes that an element holds as deflated Base64. */
async function unpack(id) {
  const letters = atob(document.getElementById(id)?.textContent ?? "");
  const packed = new Uint8Array(letters.length);
  for (let at = 0; at < letters.length; at++) packed[at] = letters.charCodeAt(at);
  /** @type {BlobPart[]} */
  const chunks = [];
  const stream = new Blob([packed]).stream().pipeThrough(new DecompressionStream("deflate"));
  await stream.pipeTo(new WritableStream({ write: (chunk) => void chunks.push(chunk) }));
  return new Uint8Array(await new Blob(chunks).arrayBuffer());
}

/** @type {(bundle: string, name: string, addresses: Map<string, string>) => string} Imports must not form a cycle. */
function link(bundle, name, addresses) {
  if (!addresses.has(name)) {
    const parts = bundle.split("\0");
    /** @type {(all: string, imported: string) => string} */
    const linked = (_, imported) => `from "${link(bundle, imported, addresses)}";`;
    const source = parts[parts.indexOf(name) + 1].replace(/from "\.\/(.+)";/g, linked) + `\n//# sourceURL=${name}`;
    addresses.set(name, URL.createObjectURL(new Blob([source], { type: "text/javascript" })));
  }
  return String(addresses.get(name));
}

try {
  const { start } = await import(link(new TextDecoder().decode(await unpack("modules")), "main.js", new Map()));
  start(await unpack("recording"));
} catch (error) {
  const textContent = `This replay cannot be shown. It may be damaged, or the browser too old. (${error})`;
  Object.assign(document.getElementById("notice") ?? {}, { textContent, hidden: false });
}
