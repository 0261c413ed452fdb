// node pytest.mjs CHECKOUT PACKAGES ARGUMENT...: runs pytest under Pyodide, on a checkout's own source.
import { realpathSync } from "node:fs";
import { loadPyodide } from "pyodide";

const [checkout, packages, ...pytestArguments] = process.argv.slice(2);
const pyodide = await loadPyodide();
for (const [inside, root] of [["/checkout", checkout], ["/packages", packages]]) {
  pyodide.FS.mkdir(inside);
  pyodide.FS.mount(pyodide.FS.filesystems.NODEFS, { root: realpathSync(root) }, inside);
}
pyodide.globals.set("arguments", pyodide.toPy(pytestArguments));
process.exitCode = pyodide.runPython(`
import os, sys
sys.dont_write_bytecode = True
sys.path[:0] = ["/checkout/src", "/packages"]
os.chdir("/checkout")
import pytest
int(pytest.main(["-q", "--capture=sys", "-p", "no:cacheprovider", "-p", "no:faulthandler", *arguments]))
`);
