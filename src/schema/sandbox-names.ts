// Apart from the schema, so that the check before a git command starts without zod.

/** A line that ends in this comment is judged to run outside the sandbox, which needs an approval. */
export const OUTSIDE_MARK = '# outside the sandbox';

/** These are too large to search for guard files after each command. */
export const UNWATCHED_FOLDER = /\/(?:node_modules|site-packages)$/;

/** How often a sandbox in which anything runs reads its plan, in milliseconds. */
export const PATROL_INTERVAL = 1000;
