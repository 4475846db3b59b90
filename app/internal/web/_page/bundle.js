// Writes the page into the folder that its argument names.
import { cpSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { build } from "esbuild";

const outdir = process.argv[2];
rmSync(outdir, { recursive: true, force: true });
cpSync("static", outdir, { recursive: true });
await build({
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
writeFileSync(`${outdir}/licenses.txt`, notices.join("\n"));
