// Asks rustdoc's own search for each name. Usage: node search.js DOC_FOLDER CRATE NAMES.json
// Prints, by name, the page of each result that has exactly that name.
const fs = require("fs");
const path = require("path");
const vm = require("vm");

const [docs, crate, namesFile] = process.argv.slice(2);

function script(prefix) {
  const folder = path.join(docs, "static.files");
  const file = fs.readdirSync(folder).find((name) => name.startsWith(prefix));
  return require(path.join(folder, file));
}

function runIndexFile(...parts) {
  vm.runInThisContext(fs.readFileSync(path.join(docs, "search.index", ...parts), "utf8"));
}

async function main() {
  const { Stringdex, RoaringBitmap } = script("stringdex-");
  globalThis.nonnull = globalThis.nonundef = (value) => value; // The page defines these.
  const { docSearch, DocSearch } = await script("search-").initSearch(Stringdex, RoaringBitmap, {
    loadRoot(callbacks) {
      Object.assign(globalThis, callbacks);
      runIndexFile("root.js");
    },
    loadTreeByHash: (hash) => runIndexFile(`${hash}.js`),
    loadDataByNameAndHash: (name, hash) => runIndexFile(name, `${hash}.js`),
  });
  const found = {};
  for (const name of JSON.parse(fs.readFileSync(namesFile, "utf8"))) {
    const results = await docSearch.execQuery(DocSearch.parseQuery(`"${name}"`), crate, crate);
    found[name] = [];
    for await (const result of results.others) {
      if (result.item.name === name) found[name].push(result.href.replace(/^.*\//, ""));
    }
  }
  console.log(JSON.stringify(found));
}

main();
