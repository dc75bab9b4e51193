// The module that jco makes into a component. `rolldown.config.js` resolves the first import.

import guest from "tfwasm:main";
import { serve } from "../src/exports.ts";

const served = serve(guest);

export const schema = served.schema;
export const resources = served.resources;
export const importing = served.importing;
export const upgrading = served.upgrading;
export const spelling = served.spelling;
export const functions = served.functions;
