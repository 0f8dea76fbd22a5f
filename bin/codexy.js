#!/usr/bin/env node
// This folder is CommonJS, since Node's loader of ES modules would add to every start.
require('./check-node.js');
require('../dist/launch.cjs');
