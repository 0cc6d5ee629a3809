/** The tokens and keys that their issuers mark with a prefix. */
export const KNOWN_TOKEN =
  /(?<![\w-])(?:(?:[srp]k[-_]|gh[pousr]_|github_pat_|glpat-|xox[abprs]-|npm_|hf_|pypi-|zg_|whsec_|AKIA|ASIA|AIza|ya29\.)(?=[\w-]{0,60}[0-9A-Z])[\w-]{16,}|eyJ[\w-]{8,}(?:\.[\w-]{8,}){1,4}|SG\.[\w-]{20,}\.[\w-]{20,})/g;
