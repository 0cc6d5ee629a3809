import { constants } from 'node:os';

const ARCHITECTURES = {
  x64: { id: 0xc000003e, socket: 41, keyring: [248, 249, 250] },
  arm64: { id: 0xc00000b7, socket: 198, keyring: [217, 218, 219] },
};
// It opens sockets without the call that is filtered below.
const IO_URING = [425, 426, 427];
const FIRST_X32_CALL = 0x40000000;
// Unix, IPv4, IPv6 and netlink. Others, such as a virtual machine's sockets to its host, ignore the network namespace.
const SOCKET_FAMILIES = [1, 2, 10, 16];

const FIELD = { call: 0, architecture: 4, firstArgument: 16 };
const ALLOW = 0x7fff0000;
const REFUSE = 0x00050000 + constants.errno.EPERM;

type Instruction = [code: number, skipIfTrue: number, skipIfFalse: number, operand: number];

const load = (field: number): Instruction => [0x20, 0, 0, field];
const give = (verdict: number): Instruction => [0x06, 0, 0, verdict];
const ifEqual = (value: number, verdict: number): Instruction[] => [[0x15, 0, 1, value], give(verdict)];
const unlessEqual = (value: number, verdict: number): Instruction[] => [[0x15, 1, 0, value], give(verdict)];
const ifAtLeast = (value: number, verdict: number): Instruction[] => [[0x35, 0, 1, value], give(verdict)];

/** A BPF program that closes what no namespace does: the kernel's keyring, and some kinds of socket. */
export function seccompFilter(): Buffer {
  const { id, socket, keyring } = process.arch === 'arm64' ? ARCHITECTURES.arm64 : ARCHITECTURES.x64;
  const program = [
    load(FIELD.architecture),
    ...unlessEqual(id, REFUSE),
    load(FIELD.call),
    ...ifAtLeast(FIRST_X32_CALL, REFUSE),
    ...[...keyring, ...IO_URING].flatMap((call) => ifEqual(call, REFUSE)),
    ...unlessEqual(socket, ALLOW),
    load(FIELD.firstArgument),
    ...SOCKET_FAMILIES.flatMap((family) => ifEqual(family, ALLOW)),
    give(REFUSE),
  ];
  const bytes = Buffer.alloc(program.length * 8);
  for (const [index, [code, skipIfTrue, skipIfFalse, operand]] of program.entries()) {
    bytes.writeUInt16LE(code, index * 8);
    bytes.writeUInt8(skipIfTrue, index * 8 + 2);
    bytes.writeUInt8(skipIfFalse, index * 8 + 3);
    bytes.writeUInt32LE(operand, index * 8 + 4);
  }
  return bytes;
}
