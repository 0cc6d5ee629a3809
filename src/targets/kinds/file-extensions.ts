const COMMON_EXTENSIONS = new Set(
  `7z avi bak bash bat bin bz2 c cc cfg cjs class conf cpp crt cs css csv dat db dll dmg doc docx eml env epub exe
   gif go gz h hpp htm html ics ini ipynb iso jar java jpeg jpg js json jsonl jsx key kt lock log lua md mdx mjs mk
   mkv ml mov mp3 mp4 odt parquet pdf pem php pl pm png ppt pptx ps ps1 pub py rar rb rego rs rst rtf scss sh so sql
   sqlite svg swift tar tex tf tgz tmp toml ts tsv tsx txt vue wasm wav webp xls xlsx xml xz yaml yml zip zsh`.split(
    /\s+/,
  ),
);

/** `notes.md` and `setup.py` are valid hosts too, but nobody who writes them means a site. */
export function hasCommonExtension(name: string): boolean {
  return !name.includes('/') && COMMON_EXTENSIONS.has(name.slice(name.lastIndexOf('.') + 1).toLowerCase());
}
