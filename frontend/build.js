// Bundles the pages' scripts into static/dist. Editor languages become chunks that load on first use.
import { rm } from "node:fs/promises";
import { build } from "esbuild";

const outdir = "static/dist";
await rm(outdir, { recursive: true, force: true });
await build({
  entryPoints: ["frontend/pages/*.js"],
  outdir,
  chunkNames: "chunks/[name]-[hash]",
  bundle: true,
  splitting: true,
  format: "esm",
  target: "es2022",
  minify: true,
  logLevel: "warning",
});
