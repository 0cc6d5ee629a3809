import { decodeJwt } from 'jose';
import { giveOriginByRecord, withdrawRecord } from '../origins/evidence.js';
import { LISTED } from '../origins/origin-names.js';
import { dropRowNames, type NameableRow, nameableRow, rowNamesOf, saveRowNames } from '../origins/row-names.js';
import type { Contact, RecordClaims } from '../schema/memory-record.js';
import type { Destination } from '../schema/target.js';
import type { Query } from '../store/query.js';
import { parseEmails } from '../targets/kinds/email.js';
import { ifValid } from '../targets/kinds/invalid-value.js';
import { canonicalPhone } from '../targets/kinds/phone.js';
import { namesOf } from '../targets/names.js';
import { ZonegateError } from '../util/errors.js';
import { type RecordRow, recordDetailOf } from './rows.js';

function rowsOf(contacts: Contact[]): NameableRow[] {
  return contacts.flatMap(({ names, emails, phones = [] }, index) => {
    const destinations = emails.flatMap((email) => ifValid(() => parseEmails(email)) ?? []);
    if (destinations.length !== emails.length)
      throw new ZonegateError('invalid_request', `contacts[${index}]: give one valid address in each of "emails"`);
    const numbers = phones.map((phone): Destination => ({ kind: 'id:phone', value: canonicalPhone(phone) ?? '' }));
    if (numbers.some(({ value }) => value === ''))
      throw new ZonegateError('invalid_request', `contacts[${index}]: give one phone number in each of "phones"`);
    return [destinations, numbers]
      .filter((values) => values.length > 0)
      .map((values) => nameableRow(values, names, true, values !== numbers));
  });
}

export function contactsOf(row: RecordRow): Contact[] {
  const { jwt, contacts } = recordDetailOf(row);
  return (jwt ? decodeJwt<Partial<RecordClaims>>(jwt).contacts : contacts) ?? [];
}

const namesIn = (contacts: NameableRow[]): string[] =>
  contacts.flatMap(({ destinations }) => destinations.flatMap(namesOf));

/** The writes that make a signed record's contacts `listed` in every session, and let the user name them. */
export function listContacts(row: RecordRow): Query[] {
  const { agent, id, expires_at } = row;
  const contacts = rowsOf(contactsOf(row));
  return contacts.length === 0
    ? []
    : [
        giveOriginByRecord(row, namesIn(contacts), LISTED),
        ...saveRowNames(rowNamesOf(agent, contacts, { record: id }, expires_at)),
      ];
}

export function unlistContacts(row: RecordRow): Query[] {
  const contacts = rowsOf(contactsOf(row));
  return contacts.length === 0
    ? []
    : [withdrawRecord(row.agent, namesIn(contacts), row.id), dropRowNames(row.agent, contacts, row.id)];
}
