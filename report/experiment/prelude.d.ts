// What experiment.c defines ahead of the modules.
declare const PLAN: import("./plan.js").Plan;
declare const STYLE: string;
declare const VERSION: string;
