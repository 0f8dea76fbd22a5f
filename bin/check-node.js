// Runs before anything else is parsed, so it keeps to what an old Node understands.
const [major, minor] = process.versions.node.split('.').map(Number);
if (major < 20 || (major === 20 && minor < 20)) {
  console.error(`codexy needs Node 20.20 or later, and this is Node ${process.versions.node}. Install a newer Node.`);
  process.exit(1);
}
