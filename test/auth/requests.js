import fc from 'fast-check';
import { z } from 'zod';

/** A request for `route`, made from its own schemas. `values` lists by a field's name what the field may hold. */
export function requestsFor({ path, query, body }, values) {
  const from = (schema) => schema && valuesOf(z.toJSONSchema(schema, { io: 'input', unrepresentable: 'any' }), values);
  const id = path.includes(':id') && fc.constantFrom(...values.id);
  return fc.record(
    Object.fromEntries(Object.entries({ id, query: from(query), body: from(body) }).filter(([, it]) => it)),
  );
}

function valuesOf(schema, values, name) {
  const { type, properties, required = [], oneOf = schema.anyOf } = schema;
  if ('const' in schema) return fc.constant(schema.const);
  if (schema.enum) return fc.constantFrom(...schema.enum);
  if (oneOf) return fc.oneof(...oneOf.map((choice) => valuesOf(choice, values, name)));
  if (type === 'array') return fc.array(valuesOf(schema.items, values, name), { minLength: 1, maxLength: 2 });
  if (properties) {
    // Few optional fields get past most schemas, but some must come together.
    const withOneIn = (odds) => {
      const fields = Object.entries(properties).map(([field, inner]) => {
        const value = valuesOf(inner, values, field);
        const absent = { arbitrary: fc.constant(undefined), weight: field === 'agent' ? 1 : odds - 1 };
        return [field, required.includes(field) ? value : fc.oneof(value, absent)];
      });
      return fc.record(Object.fromEntries(fields));
    };
    return fc.oneof(withOneIn(8), withOneIn(2));
  }
  if (values[name]) return fc.constantFrom(...values[name]);
  if (type === 'boolean') return fc.boolean();
  if (type === 'integer' || type === 'number') return fc.constantFrom(1, 50);
  return type === 'null' ? fc.constant(null) : fc.constantFrom(...values.other);
}
