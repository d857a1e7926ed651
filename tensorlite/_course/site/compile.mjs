// Compiles a folder of Python files with Pyodide's own Python: node compile.mjs PYODIDE FOLDER
import { join } from "node:path";
import { pathToFileURL } from "node:url";

const [runtime, folder] = process.argv.slice(2);
const { loadPyodide } = await import(pathToFileURL(join(runtime, "pyodide.mjs")));
const pyodide = await loadPyodide({ indexURL: runtime });
pyodide.mountNodeFS("/wheels", folder);
// Unpacking a wheel changes its files' times, so the bytecode must not depend on them.
const compiled = pyodide.runPython(`
from compileall import compile_dir
from py_compile import PycInvalidationMode
bool(compile_dir("/wheels", quiet=1, invalidation_mode=PycInvalidationMode.UNCHECKED_HASH))
`);
process.exit(compiled ? 0 : 1);
