// `python` in Pyodide: node python.mjs KIT CHECKOUT ARGS...
// KIT holds the npm package and the wheels to install. ARGS are Python's own: a script and its
// arguments. The checkout's own package is not mounted, so tensorlite is the wheel's.
import { readFileSync, readdirSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";

const [kit, checkout, ...args] = process.argv.slice(2);
const home = join(kit, "node_modules", "pyodide") + "/";
const { loadPyodide } = await import(pathToFileURL(home + "pyodide.mjs"));
const pyodide = await loadPyodide({ indexURL: home, packageBaseUrl: home });

const extractDir = pyodide.runPython("import site; site.getsitepackages()[0]");
for (const name of readdirSync(kit).filter((name) => name.endsWith(".whl"))) {
  pyodide.unpackArchive(new Uint8Array(readFileSync(join(kit, name))), "wheel", { extractDir });
}
const folders = { kit };
for (const name of ["benchmarks", "examples", "tests"]) folders[name] = join(checkout, name);
if (process.env.MODEL_FOLDER) folders.model = process.env.MODEL_FOLDER;
for (const [name, root] of Object.entries(folders)) {
  pyodide.mountNodeFS(`/home/pyodide/${name}`, root);
}

try {
  pyodide.runPython(`
import runpy, sys
sys.dont_write_bytecode = True
sys.argv = ${JSON.stringify(args)}
runpy.run_path(sys.argv[0], run_name="__main__")
sys.stdout.flush()
`);
} catch (error) {
  console.error(error.message);
  process.exitCode = 1;
}
