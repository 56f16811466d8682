// Starts the page. Each module sets up its own part, and they meet in `state.js`.

import "./camera.js";
import "./runner.js";
import "./controls.js";
import "./histogram.js";
import "./keys.js";
import "./plot.js";
import "./status.js";
import { open, restore } from "./settings.js";

if (!restore()) await open();
