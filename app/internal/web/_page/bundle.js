// Writes the page into the folder that its argument names.
import { createHash } from "node:crypto";
import { cpSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { build } from "esbuild";

const outdir = process.argv[2];
rmSync(outdir, { recursive: true, force: true });
cpSync("static", outdir, { recursive: true });
// The node serves the module under this hash.
const tag = createHash("sha256").update(readFileSync("../wasm/rules.wasm.gz")).digest("hex").slice(0, 24);
await build({
  define: { MODULE_TAG: JSON.stringify(tag) },
  entryPoints: [
    { in: "src/main.tsx", out: "page" },
    { in: "src/style/index.css", out: "page" },
  ],
  outdir,
  bundle: true,
  minify: true,
  lineLimit: 400,
  format: "esm",
  target: ["es2022", "chrome111", "firefox113", "safari16.4"],
  banner: { js: "// The notices of the libraries in this script, and of Go's wasm_exec.js, are in licenses.txt." },
  legalComments: "none",
  logLevel: "warning",
});

// The protobuf runtime has its notices at the top of its sources, and in no file of their own.
const headers = (folder) =>
  ["index.js", "wire/varint.js"]
    .map((file) => readFileSync(`${folder}/dist/esm/${file}`, "utf8").match(/^(\/\/.*\n)+/)[0])
    .join("\n");
const notices = Object.keys(JSON.parse(readFileSync("package.json", "utf8")).dependencies).map((name) => {
  const folder = `node_modules/${name}`;
  const { version, license } = JSON.parse(readFileSync(`${folder}/package.json`, "utf8"));
  const file = readdirSync(folder).find((entry) => /^licen[cs]e/i.test(entry));
  return `${name} ${version}: ${license}\n\n${file ? readFileSync(`${folder}/${file}`, "utf8") : headers(folder)}`;
});
// Go's licence covers the module's runtime, and wasm_exec.js, which is in the bundle.
const goNotices = readFileSync("../wasm/licenses.txt", "utf8");
writeFileSync(`${outdir}/licenses.txt`, [...notices, goNotices].join("\n"));
