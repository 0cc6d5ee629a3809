import { createRequire } from 'node:module';

const require = createRequire(import.meta.url);

/** For a library that is slow to load, and that most commands never need. */
export function loadedOnUse<Library>(name: string): () => Library {
  let library: Library | undefined;
  return () => {
    library ??= require(name) as Library;
    return library;
  };
}
